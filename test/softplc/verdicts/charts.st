=== accepted: two steps and an action
PROGRAM main
VAR b : BOOL; x : INT; END_VAR
INITIAL_STEP s0: END_STEP STEP s1: act(N); END_STEP
TRANSITION FROM s0 TO s1 := b AND x < 9; END_TRANSITION TRANSITION FROM s1 TO s0 := NOT b; END_TRANSITION
ACTION act: x := x + 1; END_ACTION
END_PROGRAM

=== accepted: initial step alone
PROGRAM main
VAR b : BOOL; END_VAR
INITIAL_STEP s0: END_STEP
END_PROGRAM

=== invalid: no initial step, on which iec2c hangs
PROGRAM main
VAR b : BOOL; END_VAR
STEP s0: END_STEP (*!*)
TRANSITION FROM s0 TO s0 := TRUE; END_TRANSITION
END_PROGRAM

=== invalid: action before the initial step, on which iec2c hangs
PROGRAM main
VAR x : INT; END_VAR
ACTION act: x := 1; END_ACTION (*!*)
INITIAL_STEP s0: act(N); END_STEP TRANSITION FROM s0 TO s0 := TRUE; END_TRANSITION
END_PROGRAM

=== accepted: two networks
PROGRAM main
VAR b : BOOL; END_VAR
INITIAL_STEP s0: END_STEP TRANSITION FROM s0 TO s0 := TRUE; END_TRANSITION
INITIAL_STEP s1: END_STEP TRANSITION FROM s1 TO s1 := b; END_TRANSITION
END_PROGRAM

=== invalid: statement after a chart, on which iec2c hangs
PROGRAM main
VAR b : BOOL; END_VAR
INITIAL_STEP s0: END_STEP TRANSITION FROM s0 TO s0 := TRUE; END_TRANSITION
b := TRUE; (*!*)
END_PROGRAM

=== accepted: untimed qualifiers
PROGRAM main
VAR x : INT; END_VAR
INITIAL_STEP s0: act(); act(N); act(S); act(R); act(P); act(P0); act(P1); END_STEP
TRANSITION FROM s0 TO s0 := TRUE; END_TRANSITION ACTION act: x := 1; END_ACTION
END_PROGRAM

=== accepted: timed qualifiers
PROGRAM main
VAR x : INT; END_VAR
INITIAL_STEP s0: act(L, T#1s); act(D, T#1s); act(SD, T#1s); act(DS, T#1s); act(SL, T#1s); END_STEP
TRANSITION FROM s0 TO s0 := TRUE; END_TRANSITION ACTION act: x := 1; END_ACTION
END_PROGRAM

=== invalid: timed qualifier without a duration
PROGRAM main
VAR x : INT; END_VAR
INITIAL_STEP s0: act(L); END_STEP (*!*)
TRANSITION FROM s0 TO s0 := TRUE; END_TRANSITION ACTION act: x := 1; END_ACTION
END_PROGRAM

=== accepted: duration from a variable
PROGRAM main
VAR x : INT; wait : TIME; END_VAR
INITIAL_STEP s0: act(D, wait); END_STEP
TRANSITION FROM s0 TO s0 := TRUE; END_TRANSITION ACTION act: x := 1; END_ACTION
END_PROGRAM

=== accepted: duration from a member
TYPE Rec : STRUCT wait : TIME; END_STRUCT; END_TYPE
PROGRAM main
VAR x : INT; cfg : Rec; END_VAR
INITIAL_STEP s0: act(D, cfg.wait); END_STEP
TRANSITION FROM s0 TO s0 := TRUE; END_TRANSITION ACTION act: x := 1; END_ACTION
END_PROGRAM

=== invalid: duration from an expression
PROGRAM main
VAR x : INT; wait : TIME; END_VAR
INITIAL_STEP s0: act(D, wait + T#1s); END_STEP (*!*)
TRANSITION FROM s0 TO s0 := TRUE; END_TRANSITION ACTION act: x := 1; END_ACTION
END_PROGRAM

=== invalid: duration from an INT variable
PROGRAM main
VAR x : INT; END_VAR
INITIAL_STEP s0: act(D, x); END_STEP (*!*)
TRANSITION FROM s0 TO s0 := TRUE; END_TRANSITION ACTION act: x := 1; END_ACTION
END_PROGRAM

=== refused: indicator variable
PROGRAM main
VAR x : INT; b : BOOL; END_VAR
INITIAL_STEP s0: act(N, b); END_STEP
TRANSITION FROM s0 TO s0 := TRUE; END_TRANSITION ACTION act: x := 1; END_ACTION
END_PROGRAM

=== refused: BOOL action with no qualifier, which is never set
PROGRAM main
VAR b : BOOL; END_VAR
INITIAL_STEP s0: b(); END_STEP
END_PROGRAM

=== accepted: BOOL action with untimed qualifiers
PROGRAM main
VAR b : BOOL; END_VAR
INITIAL_STEP s0: b(N); b(S); b(R); b(P); b(P0); b(P1); END_STEP
TRANSITION FROM s0 TO s0 := TRUE; END_TRANSITION
END_PROGRAM

=== accepted: BOOL action with timed qualifiers
PROGRAM main
VAR b : BOOL; END_VAR
INITIAL_STEP s0: b(L, T#1s); b(D, T#1s); b(SD, T#1s); b(DS, T#1s); b(SL, T#1s); END_STEP
TRANSITION FROM s0 TO s0 := TRUE; END_TRANSITION
END_PROGRAM

=== accepted: located, external and output BOOL actions
PROGRAM main
VAR_EXTERNAL g : BOOL; END_VAR VAR q AT %QX0.0 : BOOL; END_VAR VAR_OUTPUT o : BOOL; END_VAR
INITIAL_STEP s0: g(N); q(S); o(P); END_STEP
TRANSITION FROM s0 TO s0 := TRUE; END_TRANSITION
END_PROGRAM
CONFIGURATION Config0 VAR_GLOBAL g : BOOL; END_VAR RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0); PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION

=== rejected: member as a BOOL action
TYPE Rec : STRUCT b : BOOL; END_STRUCT; END_TYPE
PROGRAM main
VAR io : Rec; END_VAR
INITIAL_STEP s0: io.b(N); END_STEP (*!*)
TRANSITION FROM s0 TO s0 := TRUE; END_TRANSITION
END_PROGRAM

=== refused: INT variable as an action
PROGRAM main
VAR x : INT; END_VAR
INITIAL_STEP s0: x(N); END_STEP
TRANSITION FROM s0 TO s0 := TRUE; END_TRANSITION
END_PROGRAM

=== invalid: timer as an action
PROGRAM main
VAR t1 : TON; END_VAR
INITIAL_STEP s0: t1(N); END_STEP (*!*)
END_PROGRAM

=== invalid: undeclared action
PROGRAM main
VAR x : INT; END_VAR
INITIAL_STEP s0: gone(N); END_STEP (*!*)
TRANSITION FROM s0 TO s0 := TRUE; END_TRANSITION
END_PROGRAM

=== rejected: empty action
PROGRAM main
VAR x : INT; END_VAR
INITIAL_STEP s0: act(N); END_STEP TRANSITION FROM s0 TO s0 := TRUE; END_TRANSITION
ACTION act: END_ACTION (*!*)
END_PROGRAM

=== accepted: action with a loop, a call and RETURN
PROGRAM main
VAR i, x : INT; t1 : TON; END_VAR
INITIAL_STEP s0: act(N); END_STEP TRANSITION FROM s0 TO s0 := TRUE; END_TRANSITION
ACTION act: FOR i := 1 TO 3 DO x := i; END_FOR; t1(IN := TRUE); IF t1.Q THEN RETURN; END_IF; END_ACTION
END_PROGRAM

=== refused: chart inside an action
PROGRAM main
VAR x : INT; END_VAR
INITIAL_STEP s0: act(N); END_STEP TRANSITION FROM s0 TO s0 := TRUE; END_TRANSITION
ACTION act: INITIAL_STEP s1: END_STEP END_ACTION
END_PROGRAM

=== refused: two actions with one name
PROGRAM main
VAR x : INT; END_VAR
INITIAL_STEP s0: act(N); END_STEP TRANSITION FROM s0 TO s0 := TRUE; END_TRANSITION ACTION act: x := 1; END_ACTION
ACTION act: x := 2; END_ACTION
END_PROGRAM

=== refused: two steps with one name
PROGRAM main
VAR x : INT; END_VAR
INITIAL_STEP s0: END_STEP TRANSITION FROM s0 TO s0 := TRUE; END_TRANSITION
STEP s0: END_STEP
END_PROGRAM

=== invalid: step named like a variable in use
PROGRAM main
VAR s0 : BOOL; END_VAR
INITIAL_STEP s0: act(N); END_STEP TRANSITION FROM s0 TO s0 := TRUE; END_TRANSITION (*!*)
ACTION act: s0 := TRUE; END_ACTION
END_PROGRAM

=== refused: action named like a variable
PROGRAM main
VAR x : INT; act : BOOL; END_VAR
INITIAL_STEP s0: act(N); END_STEP TRANSITION FROM s0 TO s0 := TRUE; END_TRANSITION
ACTION act: x := 1; END_ACTION
END_PROGRAM

=== invalid: action named like a step
PROGRAM main
VAR x : INT; END_VAR
INITIAL_STEP s0: s0(N); END_STEP TRANSITION FROM s0 TO s0 := TRUE; END_TRANSITION
ACTION s0: x := 1; END_ACTION (*!*)
END_PROGRAM

=== rejected: step named like a member in use
TYPE Rec : STRUCT fill : BOOL; END_STRUCT; END_TYPE
PROGRAM main
VAR io : Rec; END_VAR
INITIAL_STEP fill: END_STEP (*!*)
TRANSITION FROM fill TO fill := io.fill; END_TRANSITION
END_PROGRAM

=== rejected: step named like a block input in use
PROGRAM main
VAR f : SR; END_VAR
INITIAL_STEP s1: act(N); END_STEP (*!*)
ACTION act: f(S1 := TRUE); END_ACTION
END_PROGRAM

=== rejected: step named x
PROGRAM main
VAR b : BOOL; END_VAR
INITIAL_STEP x: END_STEP (*!*)
TRANSITION FROM x TO x := b; END_TRANSITION
END_PROGRAM

=== rejected: step named like an enum value in use
TYPE Mode : (Idle, Busy); END_TYPE
PROGRAM main
VAR m : Mode; END_VAR
INITIAL_STEP Idle: END_STEP
TRANSITION FROM Idle TO Idle := m = Idle; END_TRANSITION (*!*)
END_PROGRAM

=== accepted: step named like a qualified enum value
TYPE Mode : (Idle, Busy); END_TYPE
PROGRAM main
VAR m : Mode; END_VAR
INITIAL_STEP Idle: END_STEP
TRANSITION FROM Idle TO Idle := m = Mode#Idle; END_TRANSITION
END_PROGRAM

=== accepted: parallel branches
PROGRAM main
VAR b : BOOL; END_VAR
INITIAL_STEP s0: END_STEP STEP s1: END_STEP STEP s2: END_STEP
TRANSITION FROM s0 TO (s1, s2) := b; END_TRANSITION TRANSITION FROM (s1, s2) TO s0 := 1; END_TRANSITION
END_PROGRAM

=== invalid: one step in parentheses
PROGRAM main
VAR b : BOOL; END_VAR
INITIAL_STEP s0: END_STEP
TRANSITION FROM (s0) TO s0 := b; END_TRANSITION (*!*)
END_PROGRAM

=== accepted: transitions with priorities
PROGRAM main
VAR b : BOOL; END_VAR
INITIAL_STEP s0: END_STEP STEP s1: END_STEP
TRANSITION (PRIORITY := 2) FROM s0 TO s1 := b; END_TRANSITION TRANSITION go (PRIORITY := 1) FROM s0 TO s0 := b; END_TRANSITION
END_PROGRAM

=== invalid: transition to an undeclared step
PROGRAM main
VAR b : BOOL; END_VAR
INITIAL_STEP s0: END_STEP
TRANSITION FROM s0 TO gone := b; END_TRANSITION (*!*)
END_PROGRAM

=== invalid: INT as a transition condition
PROGRAM main
VAR x : INT; END_VAR
INITIAL_STEP s0: END_STEP
TRANSITION FROM s0 TO s0 := x; END_TRANSITION (*!*)
END_PROGRAM

=== rejected: function with an output in a condition
PROGRAM main
VAR x : INT; b : BOOL; END_VAR
INITIAL_STEP s0: END_STEP
TRANSITION FROM s0 TO s0 := GT(EN := TRUE, IN1 := x, IN2 := 1, ENO => b); END_TRANSITION (*!*)
END_PROGRAM

=== accepted: function with an output in an action
PROGRAM main
VAR x : INT; b : BOOL; END_VAR
INITIAL_STEP s0: act(N); END_STEP TRANSITION FROM s0 TO s0 := TRUE; END_TRANSITION
ACTION act: x := ADD(EN := TRUE, IN1 := x, IN2 := 1, ENO => b); END_ACTION
END_PROGRAM

=== accepted: step flag and time in a condition and an action
PROGRAM main
VAR b : BOOL; e : TIME; END_VAR
INITIAL_STEP s0: act(N); END_STEP
TRANSITION FROM s0 TO s0 := s0.X AND s0.T > T#1s; END_TRANSITION
ACTION act: b := s0.x; e := s0.t; END_ACTION
END_PROGRAM

=== rejected: step flag read before the step is declared, on which iec2c hangs
PROGRAM main
VAR b : BOOL; END_VAR
INITIAL_STEP s0: END_STEP
TRANSITION FROM s0 TO s1 := NOT s1.X; END_TRANSITION (*!*)
STEP s1: END_STEP
END_PROGRAM

=== rejected: later step flag read in an action
PROGRAM main
VAR b : BOOL; END_VAR
INITIAL_STEP s0: act(N); END_STEP
ACTION act: b := s1.X; END_ACTION (*!*)
STEP s1: END_STEP
END_PROGRAM

=== refused: step flag written
PROGRAM main
VAR b : BOOL; END_VAR
INITIAL_STEP s0: act(N); END_STEP TRANSITION FROM s0 TO s0 := TRUE; END_TRANSITION
ACTION act: s0.X := FALSE; END_ACTION
END_PROGRAM

=== rejected: action flag, on which iec2c hangs
PROGRAM main
VAR x : INT; END_VAR
INITIAL_STEP s0: act(N); END_STEP ACTION act: x := 1; END_ACTION
TRANSITION FROM s0 TO s0 := act.Q; END_TRANSITION (*!*)
END_PROGRAM

=== accepted: charts in a block and a program with the same names
FUNCTION_BLOCK Fb VAR_OUTPUT b : BOOL; END_VAR VAR x : INT; END_VAR
INITIAL_STEP s0: b(N); act(P); END_STEP TRANSITION FROM s0 TO s0 := TRUE; END_TRANSITION ACTION act: x := 1; END_ACTION END_FUNCTION_BLOCK
PROGRAM main
VAR f : Fb; END_VAR
INITIAL_STEP s0: act(N); END_STEP TRANSITION FROM s0 TO s0 := TRUE; END_TRANSITION ACTION act: f(); END_ACTION
END_PROGRAM

=== rejected: step flag read from outside the block
FUNCTION_BLOCK Fb VAR b : BOOL; END_VAR INITIAL_STEP s0: END_STEP TRANSITION FROM s0 TO s0 := TRUE; END_TRANSITION END_FUNCTION_BLOCK
PROGRAM main
VAR f : Fb; b : BOOL; END_VAR
f(); b := f.s0.X; (*!*)
END_PROGRAM

=== invalid: chart in a function
FUNCTION Fn : BOOL VAR_INPUT b : BOOL; END_VAR (*!*)
INITIAL_STEP s0: END_STEP TRANSITION FROM s0 TO s0 := TRUE; END_TRANSITION END_FUNCTION
PROGRAM main
VAR b : BOOL; END_VAR
b := Fn(b);
END_PROGRAM
