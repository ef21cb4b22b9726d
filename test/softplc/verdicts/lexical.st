=== rejected: line comment
PROGRAM main
VAR x : INT; END_VAR
x := 1; // one (*!*)
END_PROGRAM

=== rejected: C block comment
PROGRAM main
VAR x : INT; END_VAR
/* one */ x := 1; (*!*)
END_PROGRAM

=== rejected: nested comment
PROGRAM main
VAR x : INT; END_VAR
(* old (* older *) code *) x := 1; (*!*)
END_PROGRAM

=== refused: comment holding an opener and ending in stars
PROGRAM main
VAR x : INT; END_VAR
(*** old (* code ***) x := 1;
END_PROGRAM

=== rejected: attribute pragma before a statement
PROGRAM main
VAR x : INT; END_VAR
{attribute 'hide'} (*!*)
x := 1;
END_PROGRAM

=== rejected: attribute pragma inside a VAR block
PROGRAM main
VAR {attribute 'hide'} x : INT; END_VAR (*!*)
x := 1;
END_PROGRAM

=== accepted: lower-case keywords
program main
var x : int; end_var
if X > 0 then x := 0; end_if;
end_program

=== rejected: END_IF without a semicolon
PROGRAM main
VAR x : INT; END_VAR
IF x > 0 THEN x := 0; END_IF (*!*)
x := 1;
END_PROGRAM

=== rejected: doubled semicolon
PROGRAM main
VAR x : INT; END_VAR
x := 1;; (*!*)
END_PROGRAM

=== rejected: semicolon after END_VAR
PROGRAM main
VAR x : INT; END_VAR; (*!*)
x := 1;
END_PROGRAM

=== mended: semicolon after END_PROGRAM
PROGRAM main
VAR x : INT; END_VAR
x := 1;
END_PROGRAM;

=== rejected: END_STRUCT without a semicolon
TYPE Spot : STRUCT x : INT; END_STRUCT END_TYPE (*!*)
PROGRAM main
VAR p : Spot; END_VAR
p.x := 1;
END_PROGRAM

=== accepted: based integers and digit separators
PROGRAM main
VAR w : WORD; d : DINT; END_VAR
w := 16#ff_FF; w := 2#1010_0101; w := 8#17; d := 1_000_000; d := 16#10;
END_PROGRAM

=== invalid: C hexadecimal literal
PROGRAM main
VAR w : WORD; END_VAR
w := 0xFF; (*!*)
END_PROGRAM

=== accepted: integer with leading zeros
PROGRAM main
VAR x : INT; END_VAR
x := 009;
END_PROGRAM

=== accepted: real with an exponent
PROGRAM main
VAR r : REAL; END_VAR
r := 1.5E-3; r := 1_000.0e+2;
END_PROGRAM

=== rejected: exponent without a decimal point
PROGRAM main
VAR r : REAL; END_VAR
r := 1E3; (*!*)
END_PROGRAM

=== invalid: real without a leading digit
PROGRAM main
VAR r : REAL; END_VAR
r := .5; (*!*)
END_PROGRAM

=== accepted: duration forms
PROGRAM main
VAR t1 : TIME; END_VAR
t1 := T#1d2h3m4s5ms; t1 := TIME#1.5s; t1 := t#1h_30m; t1 := T#-5s; t1 := T#90M;
END_PROGRAM

=== rejected: duration that skips a unit
PROGRAM main
VAR t1 : TIME; END_VAR
t1 := T#1h30s; (*!*)
END_PROGRAM

=== rejected: duration in microseconds
PROGRAM main
VAR t1 : TIME; END_VAR
t1 := T#500us; (*!*)
END_PROGRAM

=== invalid: duration without a unit
PROGRAM main
VAR t1 : TIME; END_VAR
t1 := T#500; (*!*)
END_PROGRAM

=== invalid: duration with a fraction before the last unit
PROGRAM main
VAR t1 : TIME; END_VAR
t1 := T#1.5m30s; (*!*)
END_PROGRAM

=== rejected: Siemens S5T duration
PROGRAM main
VAR t1 : TIME; END_VAR
t1 := S5T#5s; (*!*)
END_PROGRAM

=== accepted: date and time-of-day literals
PROGRAM main
VAR d1 : DATE; d2 : TOD; d3 : DT; END_VAR
d1 := D#2024-02-29; d2 := TIME_OF_DAY#06:30:00.5; d3 := DT#2024-01-01-12:00:00;
END_PROGRAM

=== rejected: time of day without seconds
PROGRAM main
VAR d2 : TOD; END_VAR
d2 := TOD#06:30; (*!*)
END_PROGRAM

=== refused: date with month 13
PROGRAM main
VAR d1 : DATE; END_VAR
d1 := D#2024-13-01;
END_PROGRAM

=== mended: string escapes
PROGRAM main
VAR msg : STRING; END_VAR
msg := 'it$'s $$5$N$r$L$T$P$0A (* // \';
END_PROGRAM

=== invalid: unknown string escape
PROGRAM main
VAR msg : STRING; END_VAR
msg := 'cost $5'; (*!*)
END_PROGRAM

=== mended: escaped double quote in a single-quoted string
PROGRAM main
VAR msg : STRING; END_VAR
msg := 'a$"b';
END_PROGRAM

=== mended: non-ASCII character in a string
PROGRAM main
VAR msg : STRING; END_VAR
msg := '20 °C';
END_PROGRAM

=== accepted: non-ASCII character in a comment
PROGRAM main
VAR x : INT; END_VAR
x := 20; (* °C *)
END_PROGRAM

=== invalid: double-quoted text assigned to STRING
PROGRAM main
VAR msg : STRING; END_VAR
msg := "run"; (*!*)
END_PROGRAM

=== accepted: typed literals
PROGRAM main
VAR b : BOOL; x : INT; w : WORD; r : REAL; END_VAR
b := BOOL#1; b := BOOL#TRUE; x := INT#-5; x := INT#16#7F; w := WORD#16#FF; r := REAL#1.5;
END_PROGRAM

=== rejected: typed real literal without a fraction
PROGRAM main
VAR r : REAL; END_VAR
r := REAL#1; (*!*)
END_PROGRAM

=== rejected: Siemens short type prefix
PROGRAM main
VAR w : WORD; END_VAR
w := W#16#FF; (*!*)
END_PROGRAM

=== accepted: no spaces around operators
PROGRAM main
VAR x, y : INT; END_VAR
x:=y-1; x:=y+1; x:=y*-1; x:=y- -1;
END_PROGRAM

=== invalid: C inequality operator
PROGRAM main
VAR x : INT; b : BOOL; END_VAR
b := x != 1; (*!*)
END_PROGRAM

=== accepted: double quote inside a string
PROGRAM main
VAR msg : STRING; END_VAR
msg := 'say "ok"';
END_PROGRAM

=== rejected: typed string literal
PROGRAM main
VAR msg : STRING; END_VAR
msg := STRING#'a'; (*!*)
END_PROGRAM

=== accepted: duration with zero for the middle unit
PROGRAM main
VAR t1 : TIME; END_VAR
t1 := T#1h0m30s;
END_PROGRAM

=== rejected: minutes followed by milliseconds
PROGRAM main
VAR t1 : TIME; END_VAR
t1 := T#1m500ms; (*!*)
END_PROGRAM

=== accepted: line comment inside a block comment
PROGRAM main
VAR x : INT; END_VAR
x := 1; (* // one *)
END_PROGRAM

=== rejected: seconds past 59 after minutes
PROGRAM main
VAR t1 : TIME; END_VAR
t1 := T#1m90s; (*!*)
END_PROGRAM

=== rejected: doubled digit separator
PROGRAM main
VAR x : INT; END_VAR
x := 1__0; (*!*)
END_PROGRAM

=== rejected: two minus signs
PROGRAM main
VAR x : INT; END_VAR
x := - -x; (*!*)
END_PROGRAM

=== mended: string holding END_PROGRAM
PROGRAM main
VAR msg : STRING; END_VAR
msg := 'a END_PROGRAM b';
END_PROGRAM
