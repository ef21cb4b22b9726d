PROGRAM main
  VAR_INPUT press : BOOL; END_VAR
  VAR_OUTPUT fast_runs, slow_seen, event_seen : INT; END_VAR
  VAR_EXTERNAL alarm : BOOL; slow_runs : INT; event_runs : INT; delay : TON; END_VAR
  alarm := press;
  fast_runs := fast_runs + 1;
  slow_seen := slow_runs;
  event_seen := event_runs;
  delay.IN := press; delay.PT := T#40ms; delay();
END_PROGRAM
PROGRAM slow
  VAR_EXTERNAL slow_runs : INT; delay : TON; END_VAR
  VAR lamp AT %QX0.1 : BOOL; ticks AT %QW2 : INT := 5; END_VAR
  slow_runs := slow_runs + 1; lamp := delay.Q; ticks := ticks + 1;
END_PROGRAM
PROGRAM event
  VAR_EXTERNAL event_runs : INT; END_VAR
  event_runs := event_runs + 1;
END_PROGRAM
CONFIGURATION Plant
  VAR_GLOBAL alarm : BOOL; slow_runs : INT := 100; delay : TON; END_VAR
  RESOURCE Cpu ON PLC
    VAR_GLOBAL event_runs : INT; END_VAR
    TASK every30(INTERVAL := T#30ms, PRIORITY := 5);
    TASK every20(INTERVAL := T#20ms, PRIORITY := 0);
    TASK on_alarm(SINGLE := alarm, PRIORITY := 1);
    PROGRAM slow0 WITH every30 : slow;
    PROGRAM main0 WITH every20 : main;
    PROGRAM event0 WITH on_alarm : event;
    PROGRAM event1 : event;
  END_RESOURCE
END_CONFIGURATION
