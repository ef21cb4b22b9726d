PROGRAM main
  VAR_INPUT go, hold : BOOL; level, goal : REAL; span : TIME; END_VAR
  VAR_OUTPUT drive, area, slope, eased : REAL; moving, high, locked : BOOL; now : DT; END_VAR
  VAR loop1 : PID; sum1 : INTEGRAL; rate : DERIVATIVE; ease : RAMP; band : HYSTERESIS; lock : SEMA; clock : RTC; END_VAR
  loop1(AUTO := go, PV := level, SP := goal, X0 := 1.0, KP := 0.5, TR := 2.0, TD := 0.1, CYCLE := T#10ms, XOUT => drive);
  sum1(RUN := go, R1 := hold, XIN := level, X0 := goal, CYCLE := T#10ms, XOUT => area);
  rate(RUN := go, XIN := level, CYCLE := T#10ms, XOUT => slope);
  ease(RUN := go, X0 := level, X1 := goal, TR := T#50ms, CYCLE := T#10ms, BUSY => moving, XOUT => eased);
  band(XIN1 := level, XIN2 := goal, EPS := 1.0, Q => high);
  lock(CLAIM := go, RELEASE := hold, BUSY => locked);
  clock(IN := go, PDT := DT#2024-02-28-23:59:59, CDT => now);
END_PROGRAM
