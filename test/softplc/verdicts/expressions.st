=== rejected: power operator
PROGRAM main
VAR r : REAL; END_VAR
r := r ** 2.0; (*!*)
END_PROGRAM

=== rejected: negated unsigned variable
PROGRAM main
VAR u : UINT; END_VAR
u := -u; (*!*)
END_PROGRAM

=== accepted: negated signed and real variables
PROGRAM main
VAR x : INT; r : REAL; END_VAR
x := -x; r := -(r + 1.0);
END_PROGRAM

=== rejected: negated TIME
PROGRAM main
VAR t1 : TIME; END_VAR
t1 := -t1; (*!*)
END_PROGRAM

=== rejected: unary plus on a variable
PROGRAM main
VAR x : INT; END_VAR
x := +x; (*!*)
END_PROGRAM

=== rejected: double NOT
PROGRAM main
VAR b : BOOL; END_VAR
b := NOT NOT b; (*!*)
END_PROGRAM

=== accepted: double NOT with parentheses
PROGRAM main
VAR b : BOOL; END_VAR
b := NOT (NOT b) & b XOR b;
END_PROGRAM

=== rejected: bit access
PROGRAM main
VAR w : WORD; b : BOOL; END_VAR
b := w.3; (*!*)
END_PROGRAM

=== rejected: INT widened to DINT
PROGRAM main
VAR x : INT; d : DINT; END_VAR
d := x; (*!*)
END_PROGRAM

=== rejected: INT times REAL
PROGRAM main
VAR x : INT; r : REAL; END_VAR
r := x * r; (*!*)
END_PROGRAM

=== rejected: integer literal assigned to REAL
PROGRAM main
VAR r : REAL; END_VAR
r := 0; (*!*)
END_PROGRAM

=== rejected: REAL compared with an integer literal
PROGRAM main
VAR r : REAL; b : BOOL; END_VAR
b := r > 100; (*!*)
END_PROGRAM

=== invalid: real literal assigned to INT
PROGRAM main
VAR x : INT; END_VAR
x := 1.0; (*!*)
END_PROGRAM

=== rejected: arithmetic on WORD
PROGRAM main
VAR w : WORD; END_VAR
w := w + 1; (*!*)
END_PROGRAM

=== accepted: masks and ordering on WORD
PROGRAM main
VAR w : WORD; b : BOOL; END_VAR
w := NOT w AND 255 OR 16#100; b := w > 10;
END_PROGRAM

=== rejected: mask on INT
PROGRAM main
VAR x : INT; END_VAR
x := x AND 16#FF; (*!*)
END_PROGRAM

=== accepted: BOOL with 0 and 1
PROGRAM main
VAR b : BOOL; END_VAR
b := 1; b := b = 0;
END_PROGRAM

=== invalid: INT as a condition
PROGRAM main
VAR x : INT; END_VAR
IF x THEN x := 0; END_IF; (*!*)
END_PROGRAM

=== invalid: MOD on REAL
PROGRAM main
VAR r : REAL; END_VAR
r := r MOD 2.0; (*!*)
END_PROGRAM

=== accepted: time arithmetic
PROGRAM main
VAR t1 : TIME; x : INT; b : BOOL; END_VAR
t1 := t1 + T#1s - t1; t1 := t1 * x; t1 := t1 / 2; t1 := t1 * 1.5; b := t1 >= T#1s;
END_PROGRAM

=== rejected: number times TIME
PROGRAM main
VAR t1 : TIME; x : INT; END_VAR
t1 := x * T#1s; (*!*)
END_PROGRAM

=== rejected: TIME divided by TIME
PROGRAM main
VAR t1 : TIME; x : DINT; END_VAR
x := t1 / T#1ms; (*!*)
END_PROGRAM

=== accepted: date arithmetic
PROGRAM main
VAR a : DT; c : TOD; d : DATE; t1 : TIME; END_VAR
a := a + t1; c := c - t1; t1 := a - a; t1 := d - d;
END_PROGRAM

=== accepted: string comparison
PROGRAM main
VAR msg : STRING; b : BOOL; END_VAR
b := msg = 'a' OR msg < 'b';
END_PROGRAM

=== rejected: strings joined with plus
PROGRAM main
VAR msg : STRING; END_VAR
msg := msg + 'a'; (*!*)
END_PROGRAM

=== rejected: string index
PROGRAM main
VAR msg : STRING; c : BYTE; END_VAR
c := msg[1]; (*!*)
END_PROGRAM

=== accepted: limits of INT and DINT
PROGRAM main
VAR x : INT; d : DINT; END_VAR
x := -32768; x := 32767; d := -2147483648;
END_PROGRAM

=== invalid: literal above INT
PROGRAM main
VAR x : INT; END_VAR
x := 32768; (*!*)
END_PROGRAM

=== rejected: 16#FFFF assigned to INT
PROGRAM main
VAR x : INT; END_VAR
x := 16#FFFF; (*!*)
END_PROGRAM

=== invalid: constant product above INT
PROGRAM main
VAR x : INT; END_VAR
x := 200 * 200; (*!*)
END_PROGRAM

=== invalid: negative literal assigned to UINT
PROGRAM main
VAR u : UINT; END_VAR
u := -1; (*!*)
END_PROGRAM

=== invalid: division by literal zero
PROGRAM main
VAR x : INT; END_VAR
x := x / 0; (*!*)
END_PROGRAM

=== accepted: comparison of two literals
PROGRAM main
VAR b : BOOL; END_VAR
b := 1 < 2;
END_PROGRAM

=== rejected: constant arithmetic assigned to WORD
PROGRAM main
VAR w : WORD; END_VAR
w := 1 + 2; (*!*)
END_PROGRAM

=== rejected: typed literal of a narrower type
PROGRAM main
VAR d : DINT; END_VAR
d := INT#5; (*!*)
END_PROGRAM

=== rejected: AND_THEN
PROGRAM main
VAR a, b : BOOL; END_VAR
a := a AND_THEN b; (*!*)
END_PROGRAM
