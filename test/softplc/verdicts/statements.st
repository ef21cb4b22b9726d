=== accepted: IF with ELSIF and ELSE
PROGRAM main
VAR x : INT; END_VAR
IF x > 2 THEN x := 0; ELSIF x = 1 THEN x := 2; ELSIF x = 2 THEN x := 3; ELSE x := 1; END_IF;
END_PROGRAM

=== rejected: empty THEN branch
PROGRAM main
VAR x : INT; END_VAR
IF x > 2 THEN (* nothing *) ELSE x := 1; END_IF; (*!*)
END_PROGRAM

=== rejected: branch holding only a semicolon
PROGRAM main
VAR x : INT; END_VAR
IF x > 2 THEN ; ELSE x := 1; END_IF; (*!*)
END_PROGRAM

=== invalid: ELSE IF with one END_IF
PROGRAM main
VAR x : INT; END_VAR
IF x > 2 THEN x := 0; ELSE IF x = 1 THEN x := 2; END_IF;
END_PROGRAM (*!*)

=== accepted: CASE with lists, ranges and negative labels
PROGRAM main
VAR x : INT; END_VAR
CASE x OF 1, 2: x := 3; 4..6, 9: x := 0; -5..-2, -1, +7: x := 1; ELSE x := 2; END_CASE;
END_PROGRAM

=== rejected: CASE with a based label
PROGRAM main
VAR x : INT; END_VAR
CASE x OF 16#10: x := 3; 2#11: x := 0; END_CASE; (*!*)
END_PROGRAM

=== rejected: CASE with a typed label
PROGRAM main
VAR x : INT; END_VAR
CASE x OF INT#1: x := 3; END_CASE; (*!*)
END_PROGRAM

=== rejected: CASE with a constant as a label
PROGRAM main
VAR x : INT; END_VAR VAR CONSTANT k : INT := 1; END_VAR
CASE x OF k: x := 3; END_CASE; (*!*)
END_PROGRAM

=== rejected: CASE with a constant in a range
PROGRAM main
VAR x : INT; END_VAR VAR CONSTANT k : INT := 4; END_VAR
CASE x OF 1..k: x := 3; END_CASE; (*!*)
END_PROGRAM

=== accepted: CASE on an enum
TYPE Mode : (Idle, Busy, Done); END_TYPE
PROGRAM main
VAR m : Mode; END_VAR
CASE m OF Idle: m := Busy; Mode#Busy, Done: m := Idle; END_CASE;
END_PROGRAM

=== rejected: CASE with an enum range
TYPE Mode : (Idle, Busy, Done); END_TYPE
PROGRAM main
VAR m : Mode; END_VAR
CASE m OF Idle..Busy: m := Done; END_CASE; (*!*)
END_PROGRAM

=== refused: CASE on an enum with a number label
TYPE Mode : (Idle, Busy, Done); END_TYPE
PROGRAM main
VAR m : Mode; END_VAR
CASE m OF 0: m := Done; END_CASE;
END_PROGRAM

=== rejected: CASE on WORD
PROGRAM main
VAR w : WORD; x : INT; END_VAR
CASE w OF 1: x := 3; 2..4: x := 1; END_CASE; (*!*)
END_PROGRAM

=== rejected: CASE on BOOL
PROGRAM main
VAR b : BOOL; x : INT; END_VAR
CASE b OF 0: x := 3; 1: x := 1; END_CASE; (*!*)
END_PROGRAM

=== rejected: CASE on a string
PROGRAM main
VAR s : STRING; x : INT; END_VAR
CASE s OF 'a': x := 3; END_CASE; (*!*)
END_PROGRAM

=== accepted: CASE on an expression, nested
PROGRAM main
VAR x : INT; u : ULINT; END_VAR
CASE ABS(x) + 1 OF 1: CASE u OF 0: x := 1; ELSE x := 2; END_CASE; 2: x := 0; END_CASE;
END_PROGRAM

=== accepted: CASE on a subrange
TYPE Small : INT(0..9); END_TYPE
PROGRAM main
VAR s : Small; x : INT; END_VAR
CASE s OF 1: x := 3; 2..4: x := 0; END_CASE;
END_PROGRAM

=== accepted: CASE with repeated and overlapping labels
PROGRAM main
VAR x : INT; END_VAR
CASE x OF 1: x := 3; 1: x := 4; 0..5: x := 0; END_CASE;
END_PROGRAM

=== invalid: CASE with a reversed range
PROGRAM main
VAR x : INT; END_VAR
CASE x OF 5..1: x := 3; END_CASE; (*!*)
END_PROGRAM

=== refused: CASE label outside the selector type
PROGRAM main
VAR x : SINT; END_VAR
CASE x OF 200: x := 3; END_CASE;
END_PROGRAM

=== rejected: empty CASE branch
PROGRAM main
VAR x : INT; END_VAR
CASE x OF 1: 2: x := 0; END_CASE; (*!*)
END_PROGRAM

=== rejected: CASE with only ELSE
PROGRAM main
VAR x : INT; END_VAR
CASE x OF ELSE x := 0; END_CASE; (*!*)
END_PROGRAM

=== accepted: FOR up, down and with computed limits
PROGRAM main
VAR i, j, n, x : INT; END_VAR
FOR i := 1 TO 9 DO FOR j := 9 TO i BY -2 DO x := x + j; END_FOR; END_FOR;
FOR i := n - 1 TO MAX(n, 3) * 2 BY n DO x := i; END_FOR;
END_PROGRAM

=== rejected: FOR with an empty body
PROGRAM main
VAR i : INT; END_VAR
FOR i := 1 TO 9 DO END_FOR; (*!*)
END_PROGRAM

=== rejected: FOR with a BYTE counter
PROGRAM main
VAR i, x : BYTE; END_VAR
FOR i := 1 TO 9 DO x := i; END_FOR; (*!*)
END_PROGRAM

=== rejected: FOR with a narrower limit
PROGRAM main
VAR i, x : DINT; n : INT; END_VAR
FOR i := 1 TO n DO x := i; END_FOR; (*!*)
END_PROGRAM

=== rejected: FOR down with an unsigned counter
PROGRAM main
VAR i, x : UINT; END_VAR
FOR i := 9 TO 1 BY -1 DO x := i; END_FOR; (*!*)
END_PROGRAM

=== accepted: FOR with a step of zero
PROGRAM main
VAR i, x : INT; END_VAR
FOR i := 1 TO 9 BY 0 DO x := i; END_FOR;
END_PROGRAM

=== invalid: assignment to the FOR counter
PROGRAM main
VAR i : INT; END_VAR
FOR i := 1 TO 9 DO
i := 9; (*!*)
END_FOR;
END_PROGRAM

=== invalid: nested FOR with the same counter
PROGRAM main
VAR i, x : INT; END_VAR
FOR i := 1 TO 9 DO
FOR i := 1 TO 2 DO x := i; END_FOR; (*!*)
END_FOR;
END_PROGRAM

=== invalid: block output stored in the FOR counter
PROGRAM main
VAR i : INT; c : CTU; END_VAR
FOR i := 1 TO 9 DO
c(CU := TRUE, CV => i); (*!*)
END_FOR;
END_PROGRAM

=== invalid: FOR counter passed as an in-out
FUNCTION_BLOCK Fb VAR_IN_OUT a : INT; END_VAR a := 1; END_FUNCTION_BLOCK
PROGRAM main
VAR i : INT; f : Fb; END_VAR
FOR i := 1 TO 9 DO
f(a := i); (*!*)
END_FOR;
END_PROGRAM

=== accepted: FOR limit changed in the body and counter changed after it
PROGRAM main
VAR i, n : INT; END_VAR
FOR i := 1 TO n DO n := n - 1; END_FOR; i := 0;
END_PROGRAM

=== rejected: structure member as the FOR counter
TYPE Rec : STRUCT i : INT; END_STRUCT; END_TYPE
PROGRAM main
VAR r : Rec; x : INT; END_VAR
FOR r.i := 1 TO 9 DO x := 1; END_FOR; (*!*)
END_PROGRAM

=== accepted: located FOR counter
PROGRAM main
VAR x : INT; END_VAR VAR i AT %MW0 : INT; END_VAR
FOR i := 1 TO 9 BY 2 DO x := i; END_FOR;
END_PROGRAM

=== accepted: external FOR counter
PROGRAM main
VAR_EXTERNAL i : INT; END_VAR VAR x : INT; END_VAR
FOR i := 1 TO 9 DO x := i; END_FOR;
END_PROGRAM
CONFIGURATION Config0 VAR_GLOBAL i : INT; END_VAR
RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0); PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION

=== invalid: constant as the FOR counter
PROGRAM main
VAR x : INT; END_VAR VAR CONSTANT k : INT := 1; END_VAR
FOR k := 1 TO 9 DO x := 1; END_FOR; (*!*)
END_PROGRAM

=== accepted: FOR with a subrange counter
TYPE Small : INT(0..9); END_TYPE
PROGRAM main
VAR i : Small; x : INT; END_VAR
FOR i := 1 TO 5 DO x := 1; END_FOR;
END_PROGRAM

=== accepted: FOR, CASE and RETURN in a function
FUNCTION Fn : INT VAR_INPUT a : INT; END_VAR VAR i : INT; END_VAR
FOR i := 1 TO a BY 2 DO CASE i OF 3: Fn := i; RETURN; END_CASE; END_FOR; END_FUNCTION
PROGRAM main
VAR x : INT; END_VAR
x := Fn(x);
END_PROGRAM

=== accepted: WHILE and REPEAT with EXIT and RETURN
PROGRAM main
VAR x : INT; END_VAR
WHILE x < 9 DO x := x + 1; CASE x OF 5: EXIT; END_CASE; END_WHILE;
REPEAT x := x - 1; IF x = 2 THEN EXIT; ELSIF x = 3 THEN RETURN; END_IF; UNTIL x < 0 END_REPEAT;
END_PROGRAM

=== invalid: semicolon after the UNTIL condition
PROGRAM main
VAR x : INT; END_VAR
REPEAT x := x - 1; UNTIL x < 0; END_REPEAT; (*!*)
END_PROGRAM

=== invalid: EXIT outside a loop
PROGRAM main
VAR x : INT; END_VAR
IF x > 0 THEN EXIT; END_IF; (*!*)
END_PROGRAM

=== accepted: CONTINUE in a FOR
PROGRAM main
VAR i, x : INT; END_VAR
FOR i := 1 TO 9 DO IF i = 2 THEN CONTINUE; END_IF; x := i; END_FOR;
END_PROGRAM

=== accepted: CONTINUE in a WHILE
PROGRAM main
VAR x : INT; END_VAR
WHILE x < 9 DO x := x + 1; CONTINUE; END_WHILE;
END_PROGRAM

=== rejected: function call as a statement
FUNCTION Fn : INT VAR_INPUT a : INT; END_VAR Fn := a; END_FUNCTION
PROGRAM main
VAR x : INT; END_VAR
Fn(x); (*!*)
END_PROGRAM

=== accepted: structure assignment
TYPE Rec : STRUCT a : INT; b : BOOL; END_STRUCT; END_TYPE
PROGRAM main
VAR p, q : Rec; END_VAR
p := q; p.a := q.a + 1;
END_PROGRAM

=== invalid: assignment between two structure types
TYPE RecA : STRUCT a : INT; END_STRUCT; RecB : STRUCT a : INT; END_STRUCT; END_TYPE
PROGRAM main
VAR p : RecA; q : RecB; END_VAR
p := q; (*!*)
END_PROGRAM

=== invalid: assignment between arrays of different lengths
PROGRAM main
VAR a : ARRAY[0..2] OF INT; b : ARRAY[0..3] OF INT; END_VAR
a := b; (*!*)
END_PROGRAM

=== rejected: assignment between arrays with shifted bounds
PROGRAM main
VAR a : ARRAY[0..2] OF INT; b : ARRAY[1..3] OF INT; END_VAR
a := b; (*!*)
END_PROGRAM

=== accepted: assignment between two named array types
TYPE RowA : ARRAY[0..2] OF INT; RowB : ARRAY[0..2] OF INT; END_TYPE
PROGRAM main
VAR a : RowA; b : RowB; END_VAR
a := b;
END_PROGRAM

=== rejected: array literal in an assignment
PROGRAM main
VAR a : ARRAY[0..2] OF INT; END_VAR
a := [1, 2, 3]; (*!*)
END_PROGRAM

=== rejected: instance assignment
PROGRAM main
VAR a, b : TON; END_VAR
a := b; (*!*)
END_PROGRAM

=== accepted: assignment to an own input
FUNCTION_BLOCK Fb VAR_INPUT a : INT; END_VAR
a := 1; END_FUNCTION_BLOCK
PROGRAM main
VAR f : Fb; END_VAR
f();
END_PROGRAM

=== invalid: CONTINUE outside a loop
PROGRAM main
VAR x : INT; END_VAR
IF x > 0 THEN CONTINUE; END_IF; (*!*)
END_PROGRAM

=== invalid: EXIT in a CASE outside a loop
PROGRAM main
VAR x : INT; END_VAR
CASE x OF 1: EXIT; END_CASE; (*!*)
END_PROGRAM

=== invalid: CASE on INT with an enum label
TYPE Mode : (Idle, Busy); END_TYPE
PROGRAM main
VAR x : INT; END_VAR
CASE x OF Idle: x := 1; END_CASE; (*!*)
END_PROGRAM

=== invalid: CASE with a label from another enum
TYPE Mode : (Idle, Busy); Tint : (Red, Blue); END_TYPE
PROGRAM main
VAR m : Mode; END_VAR
CASE m OF Red: m := Busy; END_CASE; (*!*)
END_PROGRAM

=== rejected: CASE label shared by two enums
TYPE Mode : (Idle, Busy); Phase : (Idle, Fill); END_TYPE
PROGRAM main
VAR m : Mode; END_VAR
CASE m OF Idle: m := Busy; END_CASE; (*!*)
END_PROGRAM

=== invalid: CASE with an undeclared label
TYPE Mode : (Idle, Busy); END_TYPE
PROGRAM main
VAR m : Mode; END_VAR
CASE m OF Gone: m := Busy; END_CASE; (*!*)
END_PROGRAM
