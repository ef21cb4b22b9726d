=== accepted: several tasks and instances
PROGRAM main
VAR x : INT; END_VAR
x := 1;
END_PROGRAM
CONFIGURATION Config0 RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0); TASK slow(INTERVAL := T#1s, PRIORITY := 1); TASK idle(INTERVAL := T#7ms, PRIORITY := 99);
PROGRAM inst0 WITH task0 : main; PROGRAM inst1 WITH slow : main; PROGRAM inst2 WITH slow : main; END_RESOURCE END_CONFIGURATION

=== mended: no task
PROGRAM main VAR x : INT; END_VAR x := 1; END_PROGRAM
CONFIGURATION Config0 RESOURCE Res0 ON PLC
PROGRAM inst0 : main;
END_RESOURCE END_CONFIGURATION

=== accepted: instance without a task beside a periodic task
PROGRAM main VAR x : INT; END_VAR x := 1; END_PROGRAM
CONFIGURATION Config0 RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0);
PROGRAM inst0 : main;
END_RESOURCE END_CONFIGURATION

=== invalid: undeclared task
PROGRAM main VAR x : INT; END_VAR x := 1; END_PROGRAM
CONFIGURATION Config0 RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0);
PROGRAM inst0 WITH other : main; (*!*)
END_RESOURCE END_CONFIGURATION

=== mended: task declared after an instance
PROGRAM main VAR x : INT; END_VAR x := 1; END_PROGRAM
CONFIGURATION Config0 RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0); PROGRAM inst0 WITH task0 : main;
TASK slow(INTERVAL := T#1s, PRIORITY := 1);
END_RESOURCE END_CONFIGURATION

=== mended: task without a priority
PROGRAM main VAR x : INT; END_VAR x := 1; END_PROGRAM
CONFIGURATION Config0 RESOURCE Res0 ON PLC
TASK task0(INTERVAL := T#10ms);
PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION

=== mended: priority before the interval
PROGRAM main VAR x : INT; END_VAR x := 1; END_PROGRAM
CONFIGURATION Config0 RESOURCE Res0 ON PLC
TASK task0(PRIORITY := 0, INTERVAL := T#10ms);
PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION

=== accepted: task without an interval beside a periodic task
PROGRAM main VAR x : INT; END_VAR x := 1; END_PROGRAM
CONFIGURATION Config0 RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0);
TASK free(PRIORITY := 1);
PROGRAM inst0 WITH free : main; END_RESOURCE END_CONFIGURATION

=== rejected: zero interval beside a periodic task
PROGRAM main VAR x : INT; END_VAR x := 1; END_PROGRAM
CONFIGURATION Config0 RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0);
TASK free(INTERVAL := T#0ms, PRIORITY := 1); (*!*)
PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION

=== refused: zero interval before a periodic task
PROGRAM main VAR x : INT; END_VAR x := 1; END_PROGRAM
CONFIGURATION Config0 RESOURCE Res0 ON PLC
TASK free(INTERVAL := T#0ms, PRIORITY := 1);
TASK task0(INTERVAL := T#10ms, PRIORITY := 0); PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION

=== accepted: fractional and long intervals
PROGRAM main VAR x : INT; END_VAR x := 1; END_PROGRAM
CONFIGURATION Config0 RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#0.5ms, PRIORITY := 0); TASK slow(INTERVAL := TIME#1h30m, PRIORITY := 1);
PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION

=== invalid: negative interval
PROGRAM main VAR x : INT; END_VAR x := 1; END_PROGRAM
CONFIGURATION Config0 RESOURCE Res0 ON PLC
TASK task0(INTERVAL := T#-10ms, PRIORITY := 0); (*!*)
PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION

=== rejected: interval from a global
PROGRAM main VAR x : INT; END_VAR x := 1; END_PROGRAM
CONFIGURATION Config0 VAR_GLOBAL g : TIME := T#10ms; END_VAR RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0);
TASK slow(INTERVAL := g, PRIORITY := 0); (*!*)
PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION

=== mended: only task is SINGLE
PROGRAM main VAR x : INT; END_VAR x := 1; END_PROGRAM
CONFIGURATION Config0 VAR_GLOBAL g : BOOL; END_VAR RESOURCE Res0 ON PLC
TASK task0(SINGLE := g, PRIORITY := 0);
PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION

=== accepted: SINGLE beside a periodic task
PROGRAM main VAR x : INT; END_VAR x := 1; END_PROGRAM
CONFIGURATION Config0 VAR_GLOBAL g : BOOL; END_VAR RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0);
TASK event(SINGLE := g, PRIORITY := 1);
PROGRAM inst0 WITH event : main; END_RESOURCE END_CONFIGURATION

=== accepted: SINGLE and an interval on one task
PROGRAM main VAR x : INT; END_VAR x := 1; END_PROGRAM
CONFIGURATION Config0 RESOURCE Res0 ON PLC VAR_GLOBAL g : BOOL; END_VAR
TASK task0(SINGLE := g, INTERVAL := T#10ms, PRIORITY := 0);
PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION

=== rejected: SINGLE from a literal
PROGRAM main VAR x : INT; END_VAR x := 1; END_PROGRAM
CONFIGURATION Config0 RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0);
TASK event(SINGLE := TRUE, PRIORITY := 1); (*!*)
PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION

=== rejected: SINGLE from an address
PROGRAM main VAR x : INT; END_VAR x := 1; END_PROGRAM
CONFIGURATION Config0 RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0);
TASK event(SINGLE := %IX0.0, PRIORITY := 1); (*!*)
PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION

=== invalid: two tasks with one name
PROGRAM main VAR x : INT; END_VAR x := 1; END_PROGRAM
CONFIGURATION Config0 RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0);
TASK task0(INTERVAL := T#10ms, PRIORITY := 0); (*!*)
PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION

=== invalid: two instances with one name
PROGRAM main VAR x : INT; END_VAR x := 1; END_PROGRAM
CONFIGURATION Config0 RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0); PROGRAM inst0 WITH task0 : main;
PROGRAM inst0 WITH task0 : main; (*!*)
END_RESOURCE END_CONFIGURATION

=== rejected: instance named like its task
PROGRAM main VAR x : INT; END_VAR x := 1; END_PROGRAM
CONFIGURATION Config0 RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0);
PROGRAM task0 WITH task0 : main; (*!*)
END_RESOURCE END_CONFIGURATION

=== rejected: task named like the program
PROGRAM main VAR x : INT; END_VAR x := 1; END_PROGRAM
CONFIGURATION Config0 RESOURCE Res0 ON PLC
TASK main(INTERVAL := T#10ms, PRIORITY := 0); (*!*)
PROGRAM inst0 WITH main : main; END_RESOURCE END_CONFIGURATION

=== rejected: task named like a standard block
PROGRAM main VAR x : INT; END_VAR x := 1; END_PROGRAM
CONFIGURATION Config0 RESOURCE Res0 ON PLC
TASK pid(INTERVAL := T#10ms, PRIORITY := 0); (*!*)
PROGRAM inst0 WITH pid : main; END_RESOURCE END_CONFIGURATION

=== rejected: task named like a user type
TYPE Mode : (Idle, Busy); END_TYPE
PROGRAM main VAR x : INT; END_VAR x := 1; END_PROGRAM
CONFIGURATION Config0 RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0);
TASK mode(INTERVAL := T#10ms, PRIORITY := 0); (*!*)
PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION

=== rejected: instance named like a global
PROGRAM main VAR x : INT; END_VAR x := 1; END_PROGRAM
CONFIGURATION Config0 VAR_GLOBAL inst0 : INT; END_VAR RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0);
PROGRAM inst0 WITH task0 : main; (*!*)
END_RESOURCE END_CONFIGURATION

=== mended: configuration with another name
PROGRAM main VAR x : INT; END_VAR x := 1; END_PROGRAM
CONFIGURATION Plant
RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0); PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION

=== mended: resource with another name
PROGRAM main VAR x : INT; END_VAR x := 1; END_PROGRAM
CONFIGURATION Config0
RESOURCE Cpu ON PLC
TASK task0(INTERVAL := T#10ms, PRIORITY := 0); PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION

=== mended: configuration without a resource
PROGRAM main VAR x : INT; END_VAR x := 1; END_PROGRAM
CONFIGURATION Config0 TASK task0(INTERVAL := T#10ms, PRIORITY := 0); PROGRAM inst0 WITH task0 : main; END_CONFIGURATION

=== accepted: configuration before the program
CONFIGURATION Config0 RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0); PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION
PROGRAM main VAR x : INT; END_VAR x := 1; END_PROGRAM

=== invalid: block instantiated as a program
FUNCTION_BLOCK Fb VAR a : INT; END_VAR a := 1; END_FUNCTION_BLOCK
PROGRAM main VAR x : INT; END_VAR x := 1; END_PROGRAM
CONFIGURATION Config0 RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0);
PROGRAM inst0 WITH task0 : Fb; (*!*)
END_RESOURCE END_CONFIGURATION

=== accepted: two externals in two declarations, global enum no init
PROGRAM main
VAR_EXTERNAL a : INT; b : INT; c : BOOL; END_VAR
a := b; c := TRUE;
END_PROGRAM
CONFIGURATION Config0 VAR_GLOBAL a : INT := 1; END_VAR VAR_GLOBAL RETAIN b : INT; END_VAR
RESOURCE Res0 ON PLC VAR_GLOBAL c : BOOL; END_VAR TASK task0(INTERVAL := T#10ms, PRIORITY := 0); PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION

=== rejected: two externals in one declaration
PROGRAM main
VAR_EXTERNAL a, b : INT; END_VAR (*!*)
a := b;
END_PROGRAM
CONFIGURATION Config0 VAR_GLOBAL a : INT; b : INT; END_VAR RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0); PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION

=== accepted: two globals in one declaration
PROGRAM main
VAR_EXTERNAL a : INT; b : INT; END_VAR
a := b;
END_PROGRAM
CONFIGURATION Config0 VAR_GLOBAL a, b : INT; END_VAR
RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0); PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION

=== rejected: NON_RETAIN global
PROGRAM main VAR x : INT; END_VAR x := 1; END_PROGRAM
CONFIGURATION Config0 VAR_GLOBAL NON_RETAIN g : INT; END_VAR (*!*)
RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0); PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION

=== mended: global list outside the configuration
VAR_GLOBAL g : INT; END_VAR
PROGRAM main VAR x : INT; END_VAR x := 1; END_PROGRAM

=== rejected: one global name in the configuration and the resource
PROGRAM main VAR_EXTERNAL g : INT; END_VAR g := 1; END_PROGRAM
CONFIGURATION Config0 VAR_GLOBAL g : INT; END_VAR
RESOURCE Res0 ON PLC VAR_GLOBAL g : INT; END_VAR (*!*)
TASK task0(INTERVAL := T#10ms, PRIORITY := 0); PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION

=== accepted: located and plain globals in one block
PROGRAM main
VAR_EXTERNAL a : BOOL; b : INT; c : INT; END_VAR
a := b > c;
END_PROGRAM
CONFIGURATION Config0 VAR_GLOBAL a AT %QX0.0 : BOOL; b : INT; c AT %MW0 : INT := 3; END_VAR
RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0); PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION

=== rejected: located global without a name
PROGRAM main VAR x : INT; END_VAR x := 1; END_PROGRAM
CONFIGURATION Config0 VAR_GLOBAL AT %QW0 : INT; END_VAR (*!*)
RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0); PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION

=== accepted: global structure, enum, string and named array
TYPE Rec : STRUCT a : INT; END_STRUCT; Mode : (Idle, Busy); Row : ARRAY[0..1] OF INT; END_TYPE
PROGRAM main
VAR_EXTERNAL r : Rec; m : Mode; s : STRING; v : Row; END_VAR
r.a := v[0]; v[1] := r.a; m := Busy; s := 'b';
END_PROGRAM
CONFIGURATION Config0 VAR_GLOBAL r : Rec := (a := 1); m : Mode := Idle; s : STRING := 'a'; v : Row := [1, 2]; END_VAR
RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0); PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION

=== accepted: global inline array
PROGRAM main
VAR_EXTERNAL v : ARRAY[0..1] OF INT; END_VAR
v[0] := v[1];
END_PROGRAM
CONFIGURATION Config0 VAR_GLOBAL v : ARRAY[0..1] OF INT := [1, 2]; END_VAR RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0); PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION

=== invalid: external without a global
PROGRAM main
VAR_EXTERNAL g : INT; END_VAR (*!*)
g := 1;
END_PROGRAM

=== invalid: external without a global in an unused program
PROGRAM spare VAR_EXTERNAL g : INT; END_VAR g := 1; END_PROGRAM (*!*)
PROGRAM main VAR x : INT; END_VAR x := 1; END_PROGRAM

=== invalid: external without a global in an unused block
FUNCTION_BLOCK Fb VAR_EXTERNAL g : INT; END_VAR g := 1; END_FUNCTION_BLOCK (*!*)
PROGRAM main VAR x : INT; END_VAR x := 1; END_PROGRAM

=== invalid: external of another type
PROGRAM main
VAR_EXTERNAL g : DINT; END_VAR (*!*)
g := 1;
END_PROGRAM
CONFIGURATION Config0 VAR_GLOBAL g : INT; END_VAR RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0); PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION

=== accepted: constant externals of constant and plain globals
PROGRAM main
VAR_EXTERNAL CONSTANT k : INT; g : INT; END_VAR VAR x : INT; END_VAR
x := k + g;
END_PROGRAM
CONFIGURATION Config0 VAR_GLOBAL CONSTANT k : INT := 1; END_VAR VAR_GLOBAL g : INT; END_VAR RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0); PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION

=== invalid: plain external of a constant global
PROGRAM main
VAR_EXTERNAL k : INT; END_VAR VAR x : INT; END_VAR (*!*)
x := k;
END_PROGRAM
CONFIGURATION Config0 VAR_GLOBAL CONSTANT k : INT := 1; END_VAR RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0); PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION

=== rejected: input connected to a literal
PROGRAM main VAR_INPUT a : INT; END_VAR VAR_OUTPUT b : INT; END_VAR b := a; END_PROGRAM
CONFIGURATION Config0 RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0);
PROGRAM inst0 WITH task0 : main(a := 1); (*!*)
END_RESOURCE END_CONFIGURATION

=== rejected: input and output connected to globals
PROGRAM main VAR_INPUT a : INT; END_VAR VAR_OUTPUT b : INT; END_VAR b := a; END_PROGRAM
CONFIGURATION Config0 VAR_GLOBAL g : INT; END_VAR RESOURCE Res0 ON PLC VAR_GLOBAL h : INT; END_VAR TASK task0(INTERVAL := T#10ms, PRIORITY := 0);
PROGRAM inst0 WITH task0 : main(a := g, b => h); (*!*)
END_RESOURCE END_CONFIGURATION

=== rejected: input connected to an address
PROGRAM main VAR_INPUT a : INT; END_VAR VAR_OUTPUT b : INT; END_VAR b := a; END_PROGRAM
CONFIGURATION Config0 RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0);
PROGRAM inst0 WITH task0 : main(a := %IW0); (*!*)
END_RESOURCE END_CONFIGURATION

=== rejected: block instance given its own task
PROGRAM main
VAR t1 : TON; END_VAR
t1();
END_PROGRAM
CONFIGURATION Config0 RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0);
PROGRAM inst0 WITH task0 : main(t1 WITH task0); (*!*)
END_RESOURCE END_CONFIGURATION

=== refused: VAR_CONFIG
PROGRAM main VAR x : INT; END_VAR x := 1; END_PROGRAM
CONFIGURATION Config0 RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0); PROGRAM inst0 WITH task0 : main; END_RESOURCE
VAR_CONFIG Res0.inst0.x : INT := 2; END_VAR
END_CONFIGURATION

=== refused: interval that v3 rounds
PROGRAM main VAR x : INT; END_VAR x := 1; END_PROGRAM
CONFIGURATION Config0 RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#2.1ms, PRIORITY := 0);
PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION

=== refused: global instance above a located global that it uses, which crashes
FUNCTION_BLOCK Fb VAR_EXTERNAL g : INT; END_VAR g := 1; END_FUNCTION_BLOCK
PROGRAM main VAR_EXTERNAL f : Fb; END_VAR f(); END_PROGRAM
CONFIGURATION Config0 VAR_GLOBAL f : Fb; g AT %MW0 : INT; END_VAR
RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0); PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION
