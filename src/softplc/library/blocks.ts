/** The standard function blocks, with the behaviour that OpenPLC v3 gives them. `CLOCK` is the time of the scan. */

const TIMER = `
  VAR_INPUT IN : BOOL; PT : TIME; END_VAR
  VAR_OUTPUT Q : BOOL; ET : TIME; END_VAR
  VAR timing, was_on : BOOL; since : TIME; END_VAR`;

/** PT is read anew in each call, and the call that starts a timer never ends it. */
const TICK = `
  timing := CLOCK - since < PT;
  IF timing THEN ET := CLOCK - since; ELSE ET := PT; END_IF;`;

function counters(suffix: string, type: string): Record<string, string> {
  return {
    [`CTU${suffix}`]: `
      VAR_INPUT CU, R : BOOL; PV : ${type}; END_VAR
      VAR_OUTPUT Q : BOOL; CV : ${type}; END_VAR
      VAR was_up : BOOL; END_VAR
      IF R THEN CV := 0; ELSIF CU AND NOT was_up AND CV < PV THEN CV := CV + 1; END_IF;
      was_up := CU;
      Q := CV >= PV;`,
    [`CTD${suffix}`]: `
      VAR_INPUT CD, LD : BOOL; PV : ${type}; END_VAR
      VAR_OUTPUT Q : BOOL; CV : ${type}; END_VAR
      VAR was_down : BOOL; END_VAR
      IF LD THEN CV := PV; ELSIF CD AND NOT was_down AND CV > 0 THEN CV := CV - 1; END_IF;
      was_down := CD;
      Q := CV <= 0;`,
    [`CTUD${suffix}`]: `
      VAR_INPUT CU, CD, R, LD : BOOL; PV : ${type}; END_VAR
      VAR_OUTPUT QU, QD : BOOL; CV : ${type}; END_VAR
      VAR was_up, was_down, up, down : BOOL; END_VAR
      up := CU AND NOT was_up;
      down := CD AND NOT was_down;
      was_up := CU;
      was_down := CD;
      IF R THEN CV := 0;
      ELSIF LD THEN CV := PV;
      ELSIF up AND NOT down AND CV < PV THEN CV := CV + 1;
      ELSIF down AND NOT up AND CV > 0 THEN CV := CV - 1;
      END_IF;
      QU := CV >= PV;
      QD := CV <= 0;`,
  };
}

/** What stands between each block's name and its end. */
export const STANDARD_BLOCKS: ReadonlyMap<string, string> = new Map(
  [
    {
      SR: `
        VAR_INPUT S1, R : BOOL; END_VAR
        VAR_OUTPUT Q1 : BOOL; END_VAR
        IF S1 OR R THEN Q1 := S1; END_IF;`,
      RS: `
        VAR_INPUT S, R1 : BOOL; END_VAR
        VAR_OUTPUT Q1 : BOOL; END_VAR
        IF S OR R1 THEN Q1 := NOT R1; END_IF;`,
      SEMA: `
        VAR_INPUT CLAIM, RELEASE : BOOL; END_VAR
        VAR_OUTPUT BUSY : BOOL; END_VAR
        IF CLAIM OR RELEASE THEN BUSY := CLAIM; END_IF;`,
      R_TRIG: `
        VAR_INPUT CLK : BOOL; END_VAR
        VAR_OUTPUT Q : BOOL; END_VAR
        VAR was_on : BOOL; END_VAR
        Q := CLK AND NOT was_on;
        was_on := CLK;`,
      F_TRIG: `
        VAR_INPUT CLK : BOOL; END_VAR
        VAR_OUTPUT Q : BOOL; END_VAR
        VAR was_on : BOOL; END_VAR
        Q := was_on AND NOT CLK;
        was_on := CLK;`,
      TON: `${TIMER}
        IF NOT IN THEN timing := FALSE; ET := T#0s;
        ELSIF NOT was_on THEN timing := TRUE; since := CLOCK;
        ELSIF timing THEN ${TICK}
        END_IF;
        Q := IN AND NOT timing;
        was_on := IN;`,
      TOF: `${TIMER}
        IF IN THEN timing := FALSE; ET := T#0s;
        ELSIF was_on THEN timing := TRUE; since := CLOCK;
        ELSIF timing THEN ${TICK}
        END_IF;
        Q := IN OR timing;
        was_on := IN;`,
      TP: `${TIMER}
        IF timing THEN ${TICK}
        ELSIF IN AND NOT was_on THEN timing := TRUE; since := CLOCK;
        END_IF;
        IF NOT timing AND NOT IN THEN ET := T#0s; END_IF;
        Q := timing;
        was_on := IN;`,
      RTC: `
        VAR_INPUT IN : BOOL; PDT : DT; END_VAR
        VAR_OUTPUT Q : BOOL; CDT : DT; END_VAR
        VAR origin : DT; END_VAR
        IF NOT IN THEN origin := DT#1970-01-01-00:00:00; ELSIF NOT Q THEN origin := PDT - CLOCK; END_IF;
        CDT := origin + CLOCK;
        Q := IN;`,
      HYSTERESIS: `
        VAR_INPUT XIN1, XIN2, EPS : REAL; END_VAR
        VAR_OUTPUT Q : BOOL; END_VAR
        Q := SEL(Q, XIN1 > XIN2 + EPS, NOT (XIN1 < XIN2 - EPS));`,
      INTEGRAL: `
        VAR_INPUT RUN, R1 : BOOL; XIN, X0 : REAL; CYCLE : TIME; END_VAR
        VAR_OUTPUT Q : BOOL; XOUT : REAL; END_VAR
        IF RUN THEN XOUT := XOUT + XIN * TIME_TO_REAL(CYCLE); END_IF;
        IF R1 THEN XOUT := X0; END_IF;
        Q := NOT R1;`,
      DERIVATIVE: `
        VAR_INPUT RUN : BOOL; XIN : REAL; CYCLE : TIME; END_VAR
        VAR_OUTPUT XOUT : REAL; END_VAR
        VAR one_ago, two_ago, three_ago : REAL; END_VAR
        XOUT := 0.0;
        IF RUN THEN XOUT := (3.0 * (XIN - three_ago) + one_ago - two_ago) / (10.0 * TIME_TO_REAL(CYCLE)); END_IF;
        three_ago := SEL(RUN, XIN, two_ago);
        two_ago := SEL(RUN, XIN, one_ago);
        one_ago := XIN;`,
      PID: `
        VAR_INPUT AUTO : BOOL; PV, SP, X0, KP, TR, TD : REAL; CYCLE : TIME; END_VAR
        VAR_OUTPUT XOUT : REAL; END_VAR
        VAR deviation : REAL; sum : INTEGRAL; slope : DERIVATIVE; END_VAR
        deviation := PV - SP;
        sum(AUTO, NOT AUTO, deviation, TR * (X0 - deviation), CYCLE);
        slope(AUTO, deviation, CYCLE);
        XOUT := KP * (deviation + sum.XOUT / TR + slope.XOUT * TD);`,
      RAMP: `
        VAR_INPUT RUN : BOOL; X0, X1 : REAL; TR, CYCLE : TIME; END_VAR
        VAR_OUTPUT BUSY : BOOL; XOUT : REAL; END_VAR
        VAR origin : REAL; elapsed : TIME; END_VAR
        IF NOT RUN THEN origin := X0; elapsed := T#0s; END_IF;
        BUSY := RUN AND elapsed < TR;
        XOUT := SEL(RUN, X0, X1);
        IF BUSY THEN
          XOUT := origin + (X1 - origin) * TIME_TO_REAL(elapsed) / TIME_TO_REAL(TR);
          elapsed := elapsed + CYCLE;
        END_IF;`,
    },
    counters("", "INT"),
    ...["DINT", "LINT", "UDINT", "ULINT"].map((type) => counters(`_${type}`, type)),
  ].flatMap((blocks) => Object.entries(blocks)),
);

export const TIMERS: ReadonlySet<string> = new Set(["TON", "TOF", "TP"]);

/** OpenPLC v3's own, which talk to a network or to boards. */
export const HARDWARE_BLOCK =
  /^(?:TCP_(?:CONNECT|SEND|RECEIVE|CLOSE)|ROTARY_SWITCH|SM_(?:(?:8|16)(?:RELAY|DIN)|4REL4IN|RTD|INDUSTRIAL|BAS|HOME|8MOSFET)|SLM_(?:INIT|04THM_CONFIG|DISCRETE_OUT_(?:8|15|16)|DISCRETE_IN_(?:8|16)|ANALOG_(?:IN|OUT)_[48]|TEMPERATURE_4))$/;
