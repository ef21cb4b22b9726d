TYPE
  Span : STRUCT high : INT := 100; low : INT := 1; END_STRUCT;
  Channel : STRUCT range : Span := (high := 50); END_STRUCT;
END_TYPE
PROGRAM main
  VAR_OUTPUT plain, given : Channel; shared, kept : INT; done : BOOL; END_VAR
  VAR own : Channel := (range := (low := 5)); wait : TON; END_VAR
  VAR setpoint AT %MW0 : INT := 7; margin AT %MW1 : INT := 3; END_VAR
  given := own; shared := setpoint; kept := margin;
  wait(IN := TRUE, PT := T#60ms, Q => done);
END_PROGRAM
PROGRAM slow
  VAR setpoint AT %MW0 : INT; END_VAR
  setpoint := setpoint + 1;
END_PROGRAM
CONFIGURATION Config0
  VAR_GLOBAL margin AT %MW1 : INT := 9; END_VAR
  RESOURCE Res0 ON PLC
    TASK often(INTERVAL := T#0.02s, PRIORITY := 0);
    TASK seldom(INTERVAL := T#0.1s, PRIORITY := 1);
    PROGRAM main0 WITH often : main;
    PROGRAM slow0 WITH seldom : slow;
  END_RESOURCE
END_CONFIGURATION
