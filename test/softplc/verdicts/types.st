=== accepted: named enum with qualified values
TYPE Mode : (Idle, Busy) := Busy; END_TYPE
PROGRAM main
VAR m : Mode := Idle; END_VAR
IF m <> Mode#Busy THEN m := Busy; END_IF;
END_PROGRAM

=== rejected: enum value qualified with a dot
TYPE Mode : (Idle, Busy); END_TYPE
PROGRAM main
VAR m : Mode; END_VAR
m := Mode.Busy; (*!*)
END_PROGRAM

=== rejected: enum with explicit numbers
TYPE Mode : (Idle := 0, Busy := 10); END_TYPE (*!*)
PROGRAM main
VAR m : Mode; END_VAR
m := Busy;
END_PROGRAM

=== rejected: inline enum
PROGRAM main
VAR m : (Idle, Busy); END_VAR (*!*)
m := Busy;
END_PROGRAM

=== rejected: value shared by two enums
TYPE Mode : (Idle, Busy); Phase : (Idle, Fill); END_TYPE
PROGRAM main
VAR m : Mode; END_VAR
m := Idle; (*!*)
END_PROGRAM

=== accepted: shared enum value qualified
TYPE Mode : (Idle, Busy); Phase : (Idle, Fill); END_TYPE
PROGRAM main
VAR m : Mode; END_VAR
m := Mode#Idle;
END_PROGRAM

=== rejected: enums ordered with greater-than
TYPE Mode : (Idle, Busy); END_TYPE
PROGRAM main
VAR m : Mode; b : BOOL; END_VAR
b := m > Idle; (*!*)
END_PROGRAM

=== rejected: enum assigned to INT
TYPE Mode : (Idle, Busy); END_TYPE
PROGRAM main
VAR m : Mode; x : INT; END_VAR
x := m; (*!*)
END_PROGRAM

=== accepted: named subrange assigned a literal
TYPE Pct : INT(0..100); END_TYPE
PROGRAM main
VAR p : Pct; END_VAR
p := 50;
END_PROGRAM

=== accepted: subrange in arithmetic
TYPE Pct : INT(0..100); END_TYPE
PROGRAM main
VAR p : Pct; x : INT; END_VAR
x := p + 1;
END_PROGRAM

=== accepted: inline subrange
PROGRAM main
VAR p : INT(0..100); END_VAR
p := 50;
END_PROGRAM

=== accepted: alias in arithmetic
TYPE Speed : REAL := 1.0; END_TYPE
PROGRAM main
VAR v : Speed; r : REAL; END_VAR
r := v * 2.0; v := r;
END_PROGRAM

=== rejected: alias of a structure
TYPE Spot : STRUCT x : INT; END_STRUCT; Pos : Spot; END_TYPE (*!*)
PROGRAM main
VAR p : Pos; END_VAR
p.x := 1;
END_PROGRAM

=== rejected: string with a length in brackets
PROGRAM main
VAR msg : STRING[10]; END_VAR (*!*)
msg := 'a';
END_PROGRAM

=== rejected: string with a length in parentheses
PROGRAM main
VAR msg : STRING(10); END_VAR (*!*)
msg := 'a';
END_PROGRAM

=== rejected: WSTRING
PROGRAM main
VAR msg : WSTRING; END_VAR (*!*)
msg := "a";
END_PROGRAM

=== rejected: CHAR
PROGRAM main
VAR c : CHAR; END_VAR (*!*)
c := 'a';
END_PROGRAM

=== rejected: POINTER TO
PROGRAM main
VAR p : POINTER TO INT; x : INT; END_VAR (*!*)
x := 1;
END_PROGRAM

=== refused: REF_TO
PROGRAM main
VAR p : REF_TO INT; x : INT; END_VAR
p := REF(x); x := p^;
END_PROGRAM

=== accepted: two-dimensional array with a negative bound
PROGRAM main
VAR a : ARRAY[-1..1, 0..1] OF INT := [1, 2, 4(0)]; i : INT; END_VAR
a[i, i + 1] := a[-1, 0];
END_PROGRAM

=== rejected: array initialiser without brackets
PROGRAM main
VAR a : ARRAY[1..3] OF INT := 1, 2, 3; END_VAR (*!*)
a[1] := 0;
END_PROGRAM

=== accepted: short array initialiser
PROGRAM main
VAR a : ARRAY[1..3] OF INT := [1]; END_VAR
a[1] := 0;
END_PROGRAM

=== invalid: long array initialiser
PROGRAM main
VAR a : ARRAY[1..2] OF INT := [1, 2, 3]; END_VAR (*!*)
a[1] := 0;
END_PROGRAM

=== invalid: constant index out of bounds
PROGRAM main
VAR a : ARRAY[1..2] OF INT; END_VAR
a[3] := 0; (*!*)
END_PROGRAM

=== rejected: inline array of arrays
PROGRAM main
VAR a : ARRAY[1..2] OF ARRAY[1..2] OF INT; END_VAR (*!*)
a[1][2] := 0;
END_PROGRAM

=== rejected: array of a named array
TYPE Row : ARRAY[1..2] OF INT; END_TYPE
PROGRAM main
VAR a : ARRAY[1..2] OF Row; END_VAR (*!*)
a[1][2] := 0;
END_PROGRAM

=== accepted: array of strings
PROGRAM main
VAR a : ARRAY[1..2] OF STRING := ['a', 'b']; END_VAR
a[1] := a[2];
END_PROGRAM

=== accepted: array of enums
TYPE Mode : (Idle, Busy); END_TYPE
PROGRAM main
VAR a : ARRAY[1..2] OF Mode; END_VAR
a[1] := Busy;
END_PROGRAM

=== accepted: array of structures
TYPE Spot : STRUCT x : INT; END_STRUCT; END_TYPE
PROGRAM main
VAR a : ARRAY[1..2] OF Spot; END_VAR
a[1].x := a[2].x; a[2] := a[1];
END_PROGRAM

=== rejected: array of structures with an initialiser
TYPE Spot : STRUCT x : INT; END_STRUCT; END_TYPE
PROGRAM main
VAR a : ARRAY[1..2] OF Spot := [(x := 1), (x := 2)]; END_VAR (*!*)
a[1].x := 0;
END_PROGRAM

=== rejected: array of timers
PROGRAM main
VAR a : ARRAY[1..2] OF TON; END_VAR (*!*)
a[1](IN := TRUE);
END_PROGRAM

=== rejected: structure holding a timer
TYPE Dev : STRUCT t1 : TON; n : INT; END_STRUCT; END_TYPE (*!*)
PROGRAM main
VAR v : Dev; END_VAR
v.n := 1;
END_PROGRAM

=== accepted: structure holding an inline array
TYPE Buf : STRUCT a : ARRAY[1..2] OF INT; END_STRUCT; END_TYPE
PROGRAM main
VAR v : Buf; END_VAR
v.a[1] := v.a[2];
END_PROGRAM

=== rejected: two members in one declaration
TYPE Spot : STRUCT x, y : INT; END_STRUCT; END_TYPE (*!*)
PROGRAM main
VAR p : Spot; END_VAR
p.x := 1;
END_PROGRAM

=== accepted: nested structure with an initialiser
TYPE Spot : STRUCT x : INT := 1; END_STRUCT; Seg : STRUCT a : Spot; n : INT; END_STRUCT; END_TYPE
PROGRAM main
VAR v : Seg := (a := (x := 2), n := 3); END_VAR
v.a.x := v.n;
END_PROGRAM

=== mended: structure using a type declared later
TYPE Seg : STRUCT a : Spot; END_STRUCT; END_TYPE
TYPE Spot : STRUCT x : INT; END_STRUCT; END_TYPE
PROGRAM main
VAR v : Seg; END_VAR
v.a.x := 1;
END_PROGRAM

=== accepted: timer with an initialiser
PROGRAM main
VAR t1 : TON := (PT := T#1s); END_VAR
t1(IN := TRUE);
END_PROGRAM

=== accepted: whole inline array assignment
PROGRAM main
VAR a : ARRAY[1..2] OF INT; b : ARRAY[1..2] OF INT; END_VAR
a := b;
END_PROGRAM

=== accepted: named array assigned from an inline one
TYPE Row : ARRAY[1..2] OF INT; END_TYPE
PROGRAM main
VAR a : Row; b : ARRAY[1..2] OF INT; END_VAR
a := b;
END_PROGRAM

=== rejected: structure comparison
TYPE Spot : STRUCT x : INT; END_STRUCT; END_TYPE
PROGRAM main
VAR p, q : Spot; b : BOOL; END_VAR
b := p = q; (*!*)
END_PROGRAM

=== accepted: structure as function input and result
TYPE Spot : STRUCT x : INT; END_STRUCT; END_TYPE
FUNCTION Fn : Spot VAR_INPUT p : Spot; END_VAR Fn := p; Fn.x := 1; END_FUNCTION
PROGRAM main
VAR v : Spot; END_VAR
v := Fn(v);
END_PROGRAM

=== rejected: named array as function input and result
TYPE Row : ARRAY[1..2] OF INT; END_TYPE
FUNCTION Fn : Row VAR_INPUT a : Row; END_VAR Fn := a; END_FUNCTION (*!*)
PROGRAM main
VAR v : Row; END_VAR
v := Fn(v);
END_PROGRAM

=== rejected: inline array as function input
FUNCTION Fn : INT VAR_INPUT a : ARRAY[1..2] OF INT; END_VAR Fn := a[1]; END_FUNCTION (*!*)
PROGRAM main
VAR v : ARRAY[1..2] OF INT; x : INT; END_VAR
x := Fn(v);
END_PROGRAM

=== accepted: inline array as block input
FUNCTION_BLOCK Fb VAR_INPUT a : ARRAY[1..2] OF INT; END_VAR VAR x : INT; END_VAR x := a[1]; END_FUNCTION_BLOCK
PROGRAM main
VAR v : ARRAY[1..2] OF INT; f : Fb; END_VAR
f(a := v);
END_PROGRAM

=== rejected: variable-length array
FUNCTION_BLOCK Fb VAR_IN_OUT a : ARRAY[*] OF INT; END_VAR a[1] := 0; END_FUNCTION_BLOCK (*!*)
PROGRAM main
VAR v : ARRAY[1..2] OF INT; f : Fb; END_VAR
f(a := v);
END_PROGRAM

=== rejected: initialiser for a member after a later name of another type
TYPE Spot : STRUCT n : INT; gain : REAL; END_STRUCT; END_TYPE
PROGRAM main
VAR v : Spot := (gain := 1.5); END_VAR (*!*)
v.n := 1;
END_PROGRAM

=== accepted: initialiser for a member after an earlier name of another type
TYPE Spot : STRUCT a : INT; gain : REAL; END_STRUCT; END_TYPE
PROGRAM main
VAR v : Spot := (gain := 1.5); END_VAR
v.a := 1;
END_PROGRAM

=== rejected: initialiser for an enum member
TYPE Mode : (Idle, Busy); Spot : STRUCT m : Mode; END_STRUCT; END_TYPE
PROGRAM main
VAR v : Spot := (m := Busy); END_VAR (*!*)
v.m := Idle;
END_PROGRAM

=== rejected: array of enums with an initialiser
TYPE Mode : (Idle, Busy); END_TYPE
PROGRAM main
VAR a : ARRAY[1..2] OF Mode := [Busy, Idle]; END_VAR (*!*)
a[1] := Idle;
END_PROGRAM
