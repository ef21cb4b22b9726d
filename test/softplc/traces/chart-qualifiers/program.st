FUNCTION_BLOCK Cycle1
  VAR_INPUT go, halt : BOOL; END_VAR
  VAR_OUTPUT held, brief, late, stored, delayed, timed, entered, exited : BOOL; runs : INT; END_VAR
  INITIAL_STEP resting: stored(R); delayed(R); END_STEP
  STEP first: held(N); brief(L, T#20ms); late(D, T#20ms); entered(P1); END_STEP
  STEP second: stored(SD, T#30ms); timed(SL, T#40ms); exited(P0); tally(); END_STEP
  STEP third: delayed(DS, T#10ms); END_STEP
  TRANSITION FROM resting TO (first, third) := go; END_TRANSITION
  TRANSITION (PRIORITY := 2) FROM first TO second := first.T >= T#30ms; END_TRANSITION
  TRANSITION (PRIORITY := 1) FROM (first, third) TO resting := halt AND NOT go; END_TRANSITION
  TRANSITION FROM (second, third) TO resting := halt; END_TRANSITION
  ACTION tally: runs := runs + 1; END_ACTION
END_FUNCTION_BLOCK
PROGRAM main
  VAR_INPUT go, halt : BOOL; END_VAR
  VAR_OUTPUT held, brief, late, stored, delayed, timed, entered, exited : BOOL; runs : INT; END_VAR
  VAR chart : Cycle1; END_VAR
  chart(go, halt, held, brief, late, stored, delayed, timed, entered, exited, runs);
END_PROGRAM
