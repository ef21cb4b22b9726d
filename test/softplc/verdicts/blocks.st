=== accepted: formal, partial and empty calls
PROGRAM main
VAR t1 : TON; b : BOOL; e : TIME; END_VAR
t1(PT := T#1s, Q => b, IN := NOT b, ET => e); t1(IN := b); t1(); b := t1.Q AND t1.IN;
END_PROGRAM

=== accepted: informal call with every input
PROGRAM main
VAR t1 : TON; b : BOOL; END_VAR
t1(b, T#1s);
END_PROGRAM

=== accepted: informal call with outputs
PROGRAM main
VAR t1 : TON; b, q : BOOL; e : TIME; END_VAR
t1(b, T#1s, q, e);
END_PROGRAM

=== invalid: informal call where the output is declared first
FUNCTION_BLOCK Fb VAR_OUTPUT o : INT; END_VAR VAR_INPUT a : INT; END_VAR o := a; END_FUNCTION_BLOCK
PROGRAM main
VAR f : Fb; END_VAR
f(1); (*!*)
END_PROGRAM

=== invalid: formal and informal arguments mixed
PROGRAM main
VAR t1 : TON; b : BOOL; END_VAR
t1(b, PT := T#1s); (*!*)
END_PROGRAM

=== rejected: empty output argument
PROGRAM main
VAR t1 : TON; b : BOOL; END_VAR
t1(IN := b, Q => , ET => ); (*!*)
END_PROGRAM

=== invalid: input given twice
PROGRAM main
VAR t1 : TON; b : BOOL; END_VAR
t1(IN := b, IN := TRUE); (*!*)
END_PROGRAM

=== invalid: output given with the input sign
PROGRAM main
VAR t1 : TON; b : BOOL; END_VAR
t1(IN := b, Q := b); (*!*)
END_PROGRAM

=== rejected: output stored in a wider variable
PROGRAM main
VAR c : CTU; d : DINT; END_VAR
c(CU := TRUE, CV => d); (*!*)
END_PROGRAM

=== accepted: outputs stored in an element, a member and an input
TYPE Rec : STRUCT b : BOOL; END_STRUCT; END_TYPE
PROGRAM main
VAR t1, t2 : TON; a : ARRAY[0..1] OF TIME; r : Rec; END_VAR
t1(Q => r.b, ET => a[1]); t1(Q => t2.IN);
END_PROGRAM

=== rejected: negated output
PROGRAM main
VAR t1 : TON; b : BOOL; END_VAR
t1(IN := TRUE, NOT Q => b); (*!*)
END_PROGRAM

=== accepted: EN and ENO on standard and user blocks
FUNCTION_BLOCK Fb VAR_INPUT a : INT; END_VAR a := 0; END_FUNCTION_BLOCK
PROGRAM main
VAR t1 : TON; f : Fb; b : BOOL; END_VAR
t1(EN := b, IN := TRUE, ENO => b); f(EN := TRUE, a := 1, ENO => b);
END_PROGRAM

=== accepted: ENO read as a member
PROGRAM main
VAR t1 : TON; b : BOOL; END_VAR
b := t1.ENO;
END_PROGRAM

=== rejected: EN written as a member
PROGRAM main
VAR t1 : TON; b : BOOL; END_VAR
t1.EN := b; (*!*)
END_PROGRAM

=== accepted: ENO assigned inside a block
FUNCTION_BLOCK Fb VAR_INPUT a : INT; END_VAR
ENO := a > 0; END_FUNCTION_BLOCK
PROGRAM main
VAR f : Fb; END_VAR
f();
END_PROGRAM

=== rejected: EN read inside a block
FUNCTION_BLOCK Fb VAR b : BOOL; END_VAR
b := EN; END_FUNCTION_BLOCK (*!*)
PROGRAM main
VAR f : Fb; END_VAR
f();
END_PROGRAM

=== invalid: call inside an expression
PROGRAM main
VAR t1 : TON; b : BOOL; END_VAR
b := t1(IN := b); (*!*)
END_PROGRAM

=== accepted: input written from outside
PROGRAM main
VAR t1 : TON; END_VAR
t1.IN := TRUE; t1.PT := T#1s; t1();
END_PROGRAM

=== invalid: output written from outside
PROGRAM main
VAR t1 : TON; END_VAR
t1.Q := TRUE; (*!*)
END_PROGRAM

=== invalid: element of an output written from outside
FUNCTION_BLOCK Fb VAR_OUTPUT o : ARRAY[0..1] OF INT; END_VAR o[0] := 1; END_FUNCTION_BLOCK
PROGRAM main
VAR f : Fb; END_VAR
f.o[1] := 2; (*!*)
END_PROGRAM

=== accepted: member and element of an output read
TYPE Rec : STRUCT a : INT; END_STRUCT; END_TYPE
FUNCTION_BLOCK Fb VAR_OUTPUT o : Rec; v : ARRAY[0..1] OF INT; END_VAR o.a := 1; END_FUNCTION_BLOCK
PROGRAM main
VAR f : Fb; x : INT; r : Rec; END_VAR
f(o => r); x := f.o.a + f.v[1];
END_PROGRAM

=== accepted: member and element of an input written
TYPE Rec : STRUCT a : INT; END_STRUCT; END_TYPE
FUNCTION_BLOCK Fb VAR_INPUT r : Rec; v : ARRAY[0..1] OF INT; END_VAR VAR x : INT; END_VAR x := r.a + v[0]; END_FUNCTION_BLOCK
PROGRAM main
VAR f : Fb; END_VAR
f.r.a := 1; f.v[0] := 2;
END_PROGRAM

=== accepted: local read and written from outside
FUNCTION_BLOCK Fb VAR n : INT; END_VAR n := n + 1; END_FUNCTION_BLOCK
PROGRAM main
VAR f : Fb; x : INT; END_VAR
x := f.n; f.n := 0;
END_PROGRAM

=== accepted: output of an inner instance read
FUNCTION_BLOCK Fb VAR t1 : TON; END_VAR t1(); END_FUNCTION_BLOCK
PROGRAM main
VAR f : Fb; b : BOOL; END_VAR
b := f.t1.Q;
END_PROGRAM

=== invalid: inner instance called from outside
FUNCTION_BLOCK Fb VAR t1 : TON; END_VAR t1(); END_FUNCTION_BLOCK
PROGRAM main
VAR f : Fb; END_VAR
f.t1(IN := TRUE); (*!*)
END_PROGRAM

=== accepted: in-out given a variable, an element and a member
TYPE Rec : STRUCT a : INT; END_STRUCT; END_TYPE
FUNCTION_BLOCK Fb VAR_IN_OUT a : INT; END_VAR a := a + 1; END_FUNCTION_BLOCK
PROGRAM main
VAR f : Fb; x : INT; v : ARRAY[0..1] OF INT; r : Rec; END_VAR
f(a := x); f(a := v[x]); f(a := r.a); f(x);
END_PROGRAM

=== accepted: in-out left out and reached from outside
FUNCTION_BLOCK Fb VAR_IN_OUT a : INT; END_VAR a := a + 1; END_FUNCTION_BLOCK
PROGRAM main
VAR f : Fb; END_VAR
f(); f.a := f.a + 1;
END_PROGRAM

=== invalid: in-out with arrow
FUNCTION_BLOCK Fb VAR_IN_OUT a : INT; END_VAR a := a + 1; END_FUNCTION_BLOCK
PROGRAM main
VAR f : Fb; x : INT; END_VAR
f(a => x); (*!*)
END_PROGRAM

=== invalid: in-out given a literal
FUNCTION_BLOCK Fb VAR_IN_OUT a : INT; END_VAR a := a + 1; END_FUNCTION_BLOCK
PROGRAM main
VAR f : Fb; END_VAR
f(a := 1); (*!*)
END_PROGRAM

=== invalid: in-out given a block output
FUNCTION_BLOCK Fb VAR_IN_OUT a : INT; END_VAR a := a + 1; END_FUNCTION_BLOCK
PROGRAM main
VAR f : Fb; c : CTU; END_VAR
f(a := c.CV); (*!*)
END_PROGRAM

=== invalid: in-out with an initial value
FUNCTION_BLOCK Fb VAR_IN_OUT a : INT := 1; END_VAR (*!*)
a := a + 1; END_FUNCTION_BLOCK
PROGRAM main
VAR f : Fb; x : INT; END_VAR
f(a := x);
END_PROGRAM

=== accepted: structure and array as in-outs
TYPE Rec : STRUCT a : INT; END_STRUCT; END_TYPE
FUNCTION_BLOCK Fb VAR_IN_OUT r : Rec; v : ARRAY[0..1] OF INT; END_VAR r.a := v[0]; END_FUNCTION_BLOCK
PROGRAM main
VAR f : Fb; r : Rec; v : ARRAY[0..1] OF INT; END_VAR
f(r := r, v := v);
END_PROGRAM

=== accepted: instance input declared and read but never passed
FUNCTION_BLOCK Fb VAR_INPUT t1 : TON; END_VAR VAR b : BOOL; END_VAR b := t1.Q; END_FUNCTION_BLOCK
PROGRAM main
VAR f : Fb; END_VAR
f();
END_PROGRAM

=== rejected: instance passed as an input
FUNCTION_BLOCK Fb VAR_INPUT t1 : TON; END_VAR VAR b : BOOL; END_VAR b := t1.Q; END_FUNCTION_BLOCK
PROGRAM main
VAR f : Fb; t2 : TON; END_VAR
f(t1 := t2); (*!*)
END_PROGRAM

=== rejected: instance passed as an in-out
FUNCTION_BLOCK Fb VAR_IN_OUT t1 : TON; END_VAR t1(IN := TRUE); END_FUNCTION_BLOCK
PROGRAM main
VAR f : Fb; t2 : TON; END_VAR
f(t1 := t2); (*!*)
END_PROGRAM

=== accepted: instance as an output
FUNCTION_BLOCK Fb VAR_OUTPUT t1 : TON; END_VAR t1(IN := TRUE); END_FUNCTION_BLOCK
PROGRAM main
VAR f : Fb; b : BOOL; END_VAR
f(); b := f.t1.Q;
END_PROGRAM

=== rejected: instance passed to a function
FUNCTION Fn : BOOL VAR_INPUT t1 : TON; END_VAR Fn := TRUE; END_FUNCTION
PROGRAM main
VAR t2 : TON; b : BOOL; END_VAR
b := Fn(t2); (*!*)
END_PROGRAM

=== accepted: external instance called without arguments and read
PROGRAM main
VAR_EXTERNAL t1 : TON; END_VAR VAR b : BOOL; END_VAR
t1(); b := t1.Q;
END_PROGRAM
CONFIGURATION Config0 VAR_GLOBAL t1 : TON; END_VAR
RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0); PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION

=== rejected: external instance called with inputs
PROGRAM main
VAR_EXTERNAL t1 : TON; END_VAR VAR b : BOOL; END_VAR
t1(IN := b, PT := T#1s); (*!*)
END_PROGRAM
CONFIGURATION Config0 VAR_GLOBAL t1 : TON; END_VAR
RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0); PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION

=== rejected: external instance called with an output
PROGRAM main
VAR_EXTERNAL t1 : TON; END_VAR VAR b : BOOL; END_VAR
t1(Q => b); (*!*)
END_PROGRAM
CONFIGURATION Config0 VAR_GLOBAL t1 : TON; END_VAR
RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0); PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION

=== accepted: input of an external instance written
PROGRAM main
VAR_EXTERNAL t1 : TON; END_VAR
t1.IN := TRUE;
END_PROGRAM
CONFIGURATION Config0 VAR_GLOBAL t1 : TON; END_VAR
RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0); PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION

=== rejected: global instance with an initialiser
PROGRAM main
VAR_EXTERNAL t1 : TON; END_VAR
t1();
END_PROGRAM
CONFIGURATION Config0 VAR_GLOBAL t1 : TON := (PT := T#1s); END_VAR (*!*)
RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0); PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION

=== accepted: initialiser for an input, an output and a local
FUNCTION_BLOCK Fb VAR_INPUT a : INT; END_VAR VAR_OUTPUT o : INT; END_VAR VAR n : INT; END_VAR o := a + n; END_FUNCTION_BLOCK
PROGRAM main
VAR f : Fb := (a := 1, o := 2, n := 3); END_VAR
f();
END_PROGRAM

=== invalid: initialiser with an unknown name
PROGRAM main
VAR t1 : TON := (PV := T#1s); END_VAR (*!*)
t1();
END_PROGRAM

=== rejected: initialiser for an enum input
TYPE Mode : (Idle, Busy); END_TYPE
FUNCTION_BLOCK Fb VAR_INPUT m : Mode; END_VAR m := Idle; END_FUNCTION_BLOCK
PROGRAM main
VAR f : Fb := (m := Busy); END_VAR (*!*)
f();
END_PROGRAM

=== rejected: initialiser for an array input
FUNCTION_BLOCK Fb VAR_INPUT v : ARRAY[0..1] OF INT; END_VAR VAR n : INT; END_VAR n := v[0]; END_FUNCTION_BLOCK
PROGRAM main
VAR f : Fb := (v := [1, 2]); END_VAR (*!*)
f();
END_PROGRAM

=== rejected: initialiser for a structure input
TYPE Rec : STRUCT a : INT; END_STRUCT; END_TYPE
FUNCTION_BLOCK Fb VAR_INPUT r : Rec; END_VAR VAR n : INT; END_VAR n := r.a; END_FUNCTION_BLOCK
PROGRAM main
VAR f : Fb := (r := (a := 1)); END_VAR (*!*)
f();
END_PROGRAM

=== invalid: block holding an instance of itself
FUNCTION_BLOCK Fb VAR f : Fb; END_VAR f(); END_FUNCTION_BLOCK (*!*)
PROGRAM main
VAR f : Fb; END_VAR
f();
END_PROGRAM

=== accepted: timers, triggers and bistables
PROGRAM main
VAR a : TON; b : TOF; c : TP; d : R_TRIG; e : F_TRIG; f : SR; g : RS; h : SEMA; END_VAR
a(IN := TRUE, PT := T#1s); b(IN := a.Q, PT := a.ET); c(IN := b.Q, PT := b.ET); d(CLK := c.Q); e(CLK := d.Q);
f(S1 := e.Q, R := d.Q); g(S := f.Q1, R1 := e.Q); h(CLAIM := g.Q1, RELEASE := h.BUSY);
END_PROGRAM

=== accepted: counters of each width
PROGRAM main
VAR a : CTU; b : CTD; c : CTUD; d : CTU_DINT; e : CTU_LINT; f : CTU_UDINT; g : CTU_ULINT; END_VAR
VAR h : CTD_DINT; i : CTD_LINT; j : CTD_UDINT; k : CTD_ULINT; l : CTUD_DINT; m : CTUD_LINT; n : CTUD_UDINT; o : CTUD_ULINT; END_VAR
a(CU := TRUE, R := a.Q, PV := 3); b(CD := TRUE, LD := b.Q, PV := a.CV); c(CU := TRUE, CD := FALSE, R := c.QU, LD := c.QD, PV := b.CV);
d(PV := h.CV); e(PV := i.CV); f(PV := j.CV); g(PV := k.CV); l(PV := d.CV); m(PV := e.CV); n(PV := f.CV); o(PV := g.CV);
END_PROGRAM

=== rejected: counter with long input names
PROGRAM main
VAR c : CTU; b : BOOL; END_VAR
c(CU := b, RESET := FALSE, PV := 3); (*!*)
END_PROGRAM

=== rejected: CTU_INT
PROGRAM main
VAR c : CTU_INT; END_VAR (*!*)
c();
END_PROGRAM

=== accepted: control blocks and the clock
PROGRAM main
VAR a : INTEGRAL; b : DERIVATIVE; c : PID; d : RAMP; e : HYSTERESIS; f : RTC; w : DT; END_VAR
a(RUN := TRUE, R1 := a.Q, XIN := 1.0, X0 := 0.0, CYCLE := T#10ms); b(RUN := TRUE, XIN := a.XOUT, CYCLE := T#10ms);
c(AUTO := TRUE, PV := b.XOUT, SP := 1.0, X0 := 0.0, KP := 1.0, TR := 1.0, TD := 0.0, CYCLE := T#10ms);
d(RUN := d.BUSY, X0 := 0.0, X1 := c.XOUT, TR := T#1s, CYCLE := T#10ms); e(XIN1 := d.XOUT, XIN2 := 1.0, EPS := 0.1);
f(IN := e.Q, PDT := DT#2024-01-01-00:00:00, CDT => w);
END_PROGRAM

=== refused: TCP blocks
PROGRAM main
VAR a : TCP_CONNECT; b : TCP_SEND; c : TCP_RECEIVE; d : TCP_CLOSE; x : INT; END_VAR
a(CONNECT := FALSE, UDP := FALSE, IP_ADDRESS := '', PORT := 0); b(SEND := FALSE, SOCKET_ID := a.SOCKET_ID, MSG := c.MSG, BYTES_SENT => x);
c(RECEIVE := FALSE, SOCKET_ID := a.SOCKET_ID, BYTES_RECEIVED => x); d(CLOSE := FALSE, SOCKET_ID := a.SOCKET_ID, SUCCESS => x);
END_PROGRAM

=== rejected: Sequent card block
PROGRAM main
VAR a : SM_8RELAY; END_VAR (*!*)
a(STACK := 0, O1 := TRUE);
END_PROGRAM

=== rejected: Synergy module block
PROGRAM main
VAR a : SLM_INIT; END_VAR (*!*)
a(INIT := TRUE);
END_PROGRAM

=== rejected: rotary switch block
PROGRAM main
VAR a : ROTARY_SWITCH; END_VAR (*!*)
a(READ := TRUE);
END_PROGRAM
