=== accepted: real functions
PROGRAM main
VAR r : REAL; END_VAR
r := SQRT(r) + LN(r) + LOG(r) + EXP(r) + SIN(r) + COS(r) + TAN(r) + ASIN(r) + ACOS(r) + ATAN(r) + ABS(r);
END_PROGRAM

=== rejected: SQRT of INT
PROGRAM main
VAR x : INT; r : REAL; END_VAR
r := SQRT(x); (*!*)
END_PROGRAM

=== accepted: EXPT with a real exponent
PROGRAM main
VAR r : REAL; END_VAR
r := EXPT(r, 2.0);
END_PROGRAM

=== accepted: EXPT with an integer exponent
PROGRAM main
VAR r : REAL; x : INT; END_VAR
r := EXPT(r, x);
END_PROGRAM

=== rejected: EXPT with an integer base
PROGRAM main
VAR x : INT; END_VAR
x := EXPT(x, 2); (*!*)
END_PROGRAM

=== accepted: arithmetic functions
PROGRAM main
VAR x : INT; END_VAR
x := ADD(x, 1, 2) + MUL(x, 2, 3) + SUB(x, 1) + DIV(x, 2) + MOVE(x) + ABS(x);
END_PROGRAM

=== accepted: MOD as a function
PROGRAM main
VAR x : INT; END_VAR
x := MOD(x, 2);
END_PROGRAM

=== accepted: AND, OR, XOR and NOT as functions
PROGRAM main
VAR a, b : BOOL; END_VAR
a := AND(a, b, TRUE); a := OR(a, b); a := XOR(a, b); a := NOT(b);
END_PROGRAM

=== accepted: typed ADD_INT
PROGRAM main
VAR x : INT; END_VAR
x := ADD_INT(x, 1);
END_PROGRAM

=== accepted: typed GT_INT
PROGRAM main
VAR x : INT; b : BOOL; END_VAR
b := GT_INT(x, 1);
END_PROGRAM

=== accepted: shifts on WORD
PROGRAM main
VAR w : WORD; x : INT; END_VAR
w := SHL(w, 1) OR SHR(w, x) OR ROL(w, 2) OR ROR(IN := w, N := 3);
END_PROGRAM

=== rejected: shift on UINT
PROGRAM main
VAR u : UINT; END_VAR
u := SHL(u, 1); (*!*)
END_PROGRAM

=== accepted: shift of an untyped literal
PROGRAM main
VAR w : WORD; x : INT; END_VAR
w := SHL(1, x);
END_PROGRAM

=== accepted: selection functions
PROGRAM main
VAR x : INT; b : BOOL; END_VAR
x := SEL(b, 1, 2) + MAX(x, 1, 2) + MIN(x, 1) + LIMIT(0, x, 9) + MUX(x, 4, 5, 6);
END_PROGRAM

=== accepted: selection on times and strings
PROGRAM main
VAR t1 : TIME; msg : STRING; b : BOOL; END_VAR
t1 := LIMIT(T#0s, MAX(t1, T#1s), T#5s); msg := SEL(b, 'off', 'on');
END_PROGRAM

=== rejected: SEL on enums
TYPE Mode : (Idle, Busy); END_TYPE
PROGRAM main
VAR m : Mode; b : BOOL; END_VAR
m := SEL(b, Idle, Busy); (*!*)
END_PROGRAM

=== rejected: EQ on enums
TYPE Mode : (Idle, Busy); END_TYPE
PROGRAM main
VAR m : Mode; b : BOOL; END_VAR
b := EQ(m, Busy); (*!*)
END_PROGRAM

=== rejected: MOVE on a structure
TYPE Spot : STRUCT x : INT; END_STRUCT; END_TYPE
PROGRAM main
VAR p, q : Spot; END_VAR
p := MOVE(q); (*!*)
END_PROGRAM

=== accepted: comparison functions
PROGRAM main
VAR x : INT; b : BOOL; END_VAR
b := GT(x, 2, 1) OR GE(x, 1) OR EQ(x, 1) OR LE(x, 1) OR LT(x, 1) OR NE(x, 1);
END_PROGRAM

=== invalid: NE with three inputs
PROGRAM main
VAR x : INT; b : BOOL; END_VAR
b := NE(x, 1, 2); (*!*)
END_PROGRAM

=== accepted: comparison function on two literals
PROGRAM main
VAR b : BOOL; END_VAR
b := GT(2, 1);
END_PROGRAM

=== accepted: string functions
PROGRAM main
VAR a : STRING; x : INT; END_VAR
a := CONCAT(LEFT(a, 1), RIGHT(a, x), MID(a, 1, 2)); a := INSERT(a, 'x', 1); a := DELETE(a, 1, 1); a := REPLACE(a, 'x', 1, 1); x := FIND(a, 'x') + LEN(a);
END_PROGRAM

=== accepted: LEN compared with a literal
PROGRAM main
VAR a : STRING; b : BOOL; END_VAR
b := LEN(a) > 0;
END_PROGRAM

=== accepted: TRUNC
PROGRAM main
VAR r : REAL; d : DINT; END_VAR
d := TRUNC(r);
END_PROGRAM

=== accepted: TRUNC inside a conversion
PROGRAM main
VAR r : REAL; END_VAR
r := DINT_TO_REAL(TRUNC(r));
END_PROGRAM

=== rejected: ROUND
PROGRAM main
VAR r : REAL; d : DINT; END_VAR
d := ROUND(r); (*!*)
END_PROGRAM

=== rejected: overloaded TO_INT
PROGRAM main
VAR r : REAL; x : INT; END_VAR
x := TO_INT(r); (*!*)
END_PROGRAM

=== accepted: numeric and bit conversions
PROGRAM main
VAR r : REAL; x : INT; w : WORD; b : BOOL; END_VAR
x := REAL_TO_INT(r) + WORD_TO_INT(w) + BOOL_TO_INT(b); r := WORD_TO_REAL(w); b := INT_TO_BOOL(x); w := REAL_TO_WORD(r);
END_PROGRAM

=== accepted: time and string conversions
PROGRAM main
VAR t1 : TIME; d : DINT; a : STRING; r : REAL; END_VAR
d := TIME_TO_DINT(t1); t1 := REAL_TO_TIME(r); a := TIME_TO_STRING(t1); r := STRING_TO_REAL(a); a := DINT_TO_STRING(d);
END_PROGRAM

=== invalid: conversion given the wrong type
PROGRAM main
VAR d : DINT; r : REAL; END_VAR
r := INT_TO_REAL(d); (*!*)
END_PROGRAM

=== accepted: conversion to the same type
PROGRAM main
VAR x : INT; END_VAR
x := INT_TO_INT(x);
END_PROGRAM

=== accepted: DT_TO_TOD
PROGRAM main
VAR a : DT; c : TOD; END_VAR
c := DT_TO_TOD(a);
END_PROGRAM

=== accepted: DATE_AND_TIME_TO_TIME_OF_DAY
PROGRAM main
VAR a : DT; c : TOD; END_VAR
c := DATE_AND_TIME_TO_TIME_OF_DAY(a);
END_PROGRAM

=== accepted: BCD conversions
PROGRAM main
VAR w : WORD; u : UINT; END_VAR
u := WORD_BCD_TO_UINT(w); w := UINT_TO_BCD_WORD(u);
END_PROGRAM

=== rejected: BCD_TO_INT
PROGRAM main
VAR w : WORD; x : INT; END_VAR
x := BCD_TO_INT(w); (*!*)
END_PROGRAM

=== accepted: named time functions
PROGRAM main
VAR t1 : TIME; a : DT; d : DATE; c : TOD; END_VAR
t1 := ADD_TIME(t1, t1); t1 := MULTIME(t1, 2); a := CONCAT_DATE_TOD(d, c); t1 := SUB_DT_DT(a, a);
END_PROGRAM

=== rejected: ADD on times
PROGRAM main
VAR t1 : TIME; END_VAR
t1 := ADD(t1, T#1s); (*!*)
END_PROGRAM

=== rejected: TIME() as a clock
PROGRAM main
VAR t1 : TIME; END_VAR
t1 := TIME(); (*!*)
END_PROGRAM

=== rejected: SIZEOF
PROGRAM main
VAR x : INT; END_VAR
x := SIZEOF(x); (*!*)
END_PROGRAM

=== accepted: ladder rung with EN and ENO
PROGRAM main
VAR run, _TMP_ADD3_ENO : BOOL; x, _TMP_ADD3_OUT : INT; END_VAR
_TMP_ADD3_OUT := ADD(EN := run, IN1 := x, IN2 := 1, ENO => _TMP_ADD3_ENO);
IF _TMP_ADD3_ENO THEN x := _TMP_ADD3_OUT; END_IF;
END_PROGRAM

=== accepted: conversion and MOVE with EN and ENO
PROGRAM main
VAR run, ok : BOOL; x : INT; r : REAL; END_VAR
r := INT_TO_REAL(EN := run, IN := x, ENO => ok); x := MOVE(EN := ok, IN := 5, ENO => ok);
END_PROGRAM

=== accepted: formal LIMIT in another order
PROGRAM main
VAR x : INT; END_VAR
x := LIMIT(IN := x, MX := 9, MN := 0);
END_PROGRAM

=== invalid: formal LIMIT with a wrong name
PROGRAM main
VAR x : INT; END_VAR
x := LIMIT(LO := 0, IN := x, MX := 9); (*!*)
END_PROGRAM

=== refused: formal LIMIT with an input left out
PROGRAM main
VAR x : INT; END_VAR
x := LIMIT(IN := x, MX := 9);
END_PROGRAM

=== accepted: formal MUX
PROGRAM main
VAR x : INT; END_VAR
x := MUX(K := x, IN0 := 1, IN1 := 2);
END_PROGRAM

=== rejected: formal NOT
PROGRAM main
VAR a, b : BOOL; END_VAR
a := NOT(IN := b); (*!*)
END_PROGRAM

=== rejected: XOR function on WORD
PROGRAM main
VAR w : WORD; END_VAR
w := XOR(w, w); (*!*)
END_PROGRAM

=== rejected: MIN on BOOL
PROGRAM main
VAR b : BOOL; END_VAR
b := MIN(b, b); (*!*)
END_PROGRAM

=== rejected: typed MULTIME
PROGRAM main
VAR t1 : TIME; END_VAR
t1 := MULTIME_INT(t1, 2); (*!*)
END_PROGRAM

=== rejected: conversion with a long type name
PROGRAM main
VAR c : TOD; d : DINT; END_VAR
d := TIME_OF_DAY_TO_DINT(c); (*!*)
END_PROGRAM

=== accepted: MUL and DIV on a time
PROGRAM main
VAR t1 : TIME; END_VAR
t1 := DIV(MUL(t1, 2), 4);
END_PROGRAM

=== accepted: overloaded BCD conversions
PROGRAM main
VAR w : WORD; u : UINT; END_VAR
u := BCD_TO_UINT(w); w := UINT_TO_BCD(u);
END_PROGRAM

=== rejected: function output into an element
FUNCTION Fn : INT VAR_INPUT a : INT; END_VAR VAR_OUTPUT o : INT; END_VAR o := 1; Fn := a; END_FUNCTION
PROGRAM main
VAR v : INT; w : ARRAY[1..2] OF INT; END_VAR
v := Fn(a := 1, o => w[v]); (*!*)
END_PROGRAM

=== rejected: function with an output inside another
FUNCTION Fn : INT VAR_INPUT a : INT; END_VAR VAR_OUTPUT o : INT; END_VAR o := 1; Fn := a; END_FUNCTION
PROGRAM main
VAR v : INT; END_VAR
v := Fn(a := Fn(a := 1, o => v), o => v); (*!*)
END_PROGRAM

=== rejected: function with an in-out inside a standard function
FUNCTION Fn : INT VAR_IN_OUT a : INT; END_VAR Fn := a; END_FUNCTION
PROGRAM main
VAR v : INT; END_VAR
v := ABS(Fn(v)); (*!*)
END_PROGRAM

=== rejected: function with a global as its in-out
FUNCTION Fn : INT VAR_IN_OUT a : INT; END_VAR Fn := a; END_FUNCTION
PROGRAM main
VAR_EXTERNAL g : INT; END_VAR
g := Fn(g); (*!*)
END_PROGRAM
CONFIGURATION Config0 VAR_GLOBAL g : INT; END_VAR
RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0); PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION
