=== rejected: program with no variables
PROGRAM main (*!*)
RETURN;
END_PROGRAM

=== rejected: program with no statements
PROGRAM main (*!*)
VAR x : INT; END_VAR
END_PROGRAM

=== rejected: empty VAR block beside a full one
PROGRAM main
VAR_INPUT END_VAR (*!*)
VAR x : INT; END_VAR
x := 1;
END_PROGRAM

=== accepted: inputs, outputs and temporaries in a program
PROGRAM main
VAR_INPUT a : INT := 1; END_VAR VAR_OUTPUT b : INT; END_VAR VAR_TEMP c : INT; END_VAR
c := a; b := c;
END_PROGRAM

=== accepted: in-out in a program
PROGRAM main
VAR_IN_OUT a : INT; END_VAR
a := 1;
END_PROGRAM

=== accepted: RETAIN and NON_RETAIN in a block
FUNCTION_BLOCK Fb
VAR_INPUT RETAIN a : INT; END_VAR VAR_OUTPUT NON_RETAIN b : INT; END_VAR VAR RETAIN c : INT; END_VAR VAR NON_RETAIN d : INT; END_VAR
b := a + c + d; END_FUNCTION_BLOCK
PROGRAM main
VAR f : Fb; END_VAR
f();
END_PROGRAM

=== rejected: PERSISTENT
PROGRAM main
VAR PERSISTENT x : INT; END_VAR (*!*)
x := 1;
END_PROGRAM

=== rejected: VAR_INPUT CONSTANT
FUNCTION_BLOCK Fb
VAR_INPUT CONSTANT a : INT; END_VAR (*!*)
VAR b : INT; END_VAR b := a; END_FUNCTION_BLOCK
PROGRAM main
VAR f : Fb; END_VAR
f();
END_PROGRAM

=== rejected: VAR_TEMP in a function
FUNCTION Fn : INT VAR_INPUT a : INT; END_VAR
VAR_TEMP b : INT; END_VAR (*!*)
b := a; Fn := b; END_FUNCTION
PROGRAM main
VAR x : INT; END_VAR
x := Fn(1);
END_PROGRAM

=== rejected: VAR_TEMP with an initial value
PROGRAM main
VAR_TEMP x : INT := 1; END_VAR (*!*)
x := x + 1;
END_PROGRAM

=== accepted: VAR CONSTANT in a function
FUNCTION Fn : INT VAR_INPUT a : INT; END_VAR
VAR CONSTANT k : INT := 2; END_VAR
Fn := a * k; END_FUNCTION
PROGRAM main
VAR x : INT; END_VAR
x := Fn(1);
END_PROGRAM

=== rejected: VAR_EXTERNAL in a function
FUNCTION Fn : INT VAR_INPUT a : INT; END_VAR
VAR_EXTERNAL g : INT; END_VAR (*!*)
Fn := a + g; END_FUNCTION
PROGRAM main
VAR x : INT; END_VAR
x := Fn(1);
END_PROGRAM
CONFIGURATION Config0 VAR_GLOBAL g : INT; END_VAR
RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0); PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION

=== rejected: function with only local variables
FUNCTION Fn : INT VAR a : INT; END_VAR Fn := a; END_FUNCTION
PROGRAM main
VAR x : INT; END_VAR
x := Fn(); (*!*)
END_PROGRAM

=== invalid: timer inside a function
FUNCTION Fn : BOOL VAR_INPUT a : BOOL; END_VAR
VAR t1 : TON; END_VAR (*!*)
Fn := a; END_FUNCTION
PROGRAM main
VAR b : BOOL; END_VAR
b := Fn(b);
END_PROGRAM

=== rejected: edge-qualified input
FUNCTION_BLOCK Fb
VAR_INPUT a : BOOL R_EDGE; END_VAR (*!*)
VAR b : BOOL; END_VAR b := a; END_FUNCTION_BLOCK
PROGRAM main
VAR f : Fb; END_VAR
f(a := TRUE);
END_PROGRAM

=== rejected: VAR_GLOBAL in a program
PROGRAM main
VAR_GLOBAL g : INT; END_VAR (*!*)
VAR x : INT; END_VAR
x := 1;
END_PROGRAM

=== accepted: two timers in one declaration
PROGRAM main
VAR t1, t2 : TON; END_VAR
t1(); t2();
END_PROGRAM

=== accepted: two arrays in one declaration
PROGRAM main
VAR a, b : ARRAY[1..2] OF INT; END_VAR
a[1] := b[2];
END_PROGRAM

=== accepted: retained timer
PROGRAM main
VAR RETAIN t1 : TON; END_VAR
t1();
END_PROGRAM

=== rejected: timer in VAR_TEMP
PROGRAM main
VAR_TEMP t1 : TON; END_VAR (*!*)
t1();
END_PROGRAM

=== accepted: located variables of each size
PROGRAM main
VAR a AT %IX0.0 : BOOL; b AT %QB1 : BYTE; c AT %QW2 : INT := 5; d AT %MD3 : REAL; e AT %ML4 : LINT; END_VAR
c := 1;
END_PROGRAM

=== rejected: plain variable after a located one
PROGRAM main
VAR a AT %IX0.0 : BOOL;
b : BOOL; END_VAR (*!*)
b := a;
END_PROGRAM

=== rejected: located variable after a plain one
PROGRAM main
VAR b : BOOL;
a AT %IX0.0 : BOOL; END_VAR (*!*)
b := a;
END_PROGRAM

=== rejected: located variable in a block
FUNCTION_BLOCK Fb
VAR a AT %QX0.0 : BOOL; END_VAR (*!*)
a := TRUE; END_FUNCTION_BLOCK
PROGRAM main
VAR f : Fb; END_VAR
f();
END_PROGRAM

=== rejected: located program input
PROGRAM main
VAR_INPUT a AT %IX0.0 : BOOL; END_VAR (*!*)
VAR b : BOOL; END_VAR
b := a;
END_PROGRAM

=== invalid: REAL at a word address
PROGRAM main
VAR r AT %MW0 : REAL; END_VAR (*!*)
r := 1.0;
END_PROGRAM

=== accepted: address without a size letter
PROGRAM main
VAR a AT %Q0.0 : BOOL; END_VAR
a := TRUE;
END_PROGRAM

=== mended: lower-case address
PROGRAM main
VAR a AT %qx0.0 : BOOL; END_VAR
a := TRUE;
END_PROGRAM

=== rejected: incomplete address
PROGRAM main
VAR a AT %Q* : BOOL; END_VAR (*!*)
a := TRUE;
END_PROGRAM

=== rejected: located array
PROGRAM main
VAR a AT %MW0 : ARRAY[0..3] OF INT; END_VAR (*!*)
a[0] := 1;
END_PROGRAM

=== rejected: located TIME
PROGRAM main
VAR a AT %MD0 : TIME; END_VAR (*!*)
a := T#1s;
END_PROGRAM

=== rejected: two names for one address
PROGRAM main
VAR a AT %QW0 : INT; b AT %QW0 : INT; END_VAR (*!*)
a := b;
END_PROGRAM

=== rejected: undeclared address in a statement
PROGRAM main
VAR b : BOOL; END_VAR
b := %IX0.0; (*!*)
END_PROGRAM

=== rejected: initial value from a constant
PROGRAM main
VAR CONSTANT k : INT := 2; END_VAR
VAR x : INT := k; END_VAR (*!*)
x := 1;
END_PROGRAM

=== rejected: initial value from arithmetic
PROGRAM main
VAR x : INT := 2 * 3; END_VAR (*!*)
x := 1;
END_PROGRAM

=== rejected: integer initial value for REAL
PROGRAM main
VAR r : REAL := 0; END_VAR (*!*)
r := 1.0;
END_PROGRAM

=== accepted: BOOL initialised with 1 and signed initial values
PROGRAM main
VAR b : BOOL := 1; x, y : INT := -5; r : REAL := +1.0; END_VAR
x := 1;
END_PROGRAM

=== invalid: initial value out of range
PROGRAM main
VAR x : INT := 40000; END_VAR (*!*)
x := 1;
END_PROGRAM

=== rejected: constant as an array bound
PROGRAM main
VAR CONSTANT n : INT := 4; END_VAR
VAR a : ARRAY[1..n] OF INT; END_VAR (*!*)
a[1] := n;
END_PROGRAM

=== rejected: arithmetic in an array bound
PROGRAM main
VAR CONSTANT n : INT := 4; END_VAR
VAR a : ARRAY[0..n - 1] OF INT; END_VAR (*!*)
a[1] := n;
END_PROGRAM

=== invalid: variable as an array bound
PROGRAM main
VAR n : INT := 4; a : ARRAY[1..n] OF INT; END_VAR (*!*)
a[1] := n;
END_PROGRAM

=== invalid: assignment to a constant
PROGRAM main
VAR CONSTANT k : INT := 2; END_VAR
k := 3; (*!*)
END_PROGRAM

=== accepted: block used before its declaration
PROGRAM main
VAR f : Fb; END_VAR
f();
END_PROGRAM
FUNCTION_BLOCK Fb VAR n : INT; END_VAR n := 1; END_FUNCTION_BLOCK

=== accepted: function used before its declaration
PROGRAM main
VAR x : INT; END_VAR
x := Fn(1);
END_PROGRAM
FUNCTION Fn : INT VAR_INPUT a : INT; END_VAR Fn := a; END_FUNCTION

=== rejected: three timers in one declaration
PROGRAM main
VAR a, b, c : TON; END_VAR (*!*)
a();
END_PROGRAM

=== rejected: array in VAR_TEMP
PROGRAM main
VAR x : INT; END_VAR VAR_TEMP a : ARRAY[1..2] OF INT; END_VAR (*!*)
x := a[1];
END_PROGRAM

=== rejected: initial value in brackets
PROGRAM main
VAR x : INT := (5); END_VAR (*!*)
x := 1;
END_PROGRAM
