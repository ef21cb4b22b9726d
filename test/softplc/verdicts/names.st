=== accepted: variables named like IL operators
PROGRAM main
VAR LD, ST, S, R, IN, PT, CLK, CU, PV, S1, R1 : BOOL; END_VAR
LD := ST AND S AND R; IN := PT OR CLK OR CU OR PV OR S1 OR R1;
END_PROGRAM

=== accepted: variables named like IL jumps and SFC qualifiers
PROGRAM main
VAR ret, cal, jmp, N, L, D, P, SD, T : INT; END_VAR
ret := cal + jmp + N + L + D + P + SD + T;
END_PROGRAM

=== invalid: variable named step
PROGRAM main
VAR step : INT; END_VAR (*!*)
step := 1;
END_PROGRAM

=== invalid: variable named on
PROGRAM main
VAR on : BOOL; END_VAR (*!*)
on := TRUE;
END_PROGRAM

=== invalid: variable named dt
PROGRAM main
VAR dt : REAL; END_VAR (*!*)
dt := 0.01;
END_PROGRAM

=== accepted: variables named like task parameters
PROGRAM main
VAR priority, interval, single : INT; END_VAR
priority := interval + single;
END_PROGRAM

=== rejected: variable named ref
PROGRAM main
VAR ref : REAL; END_VAR (*!*)
ref := 1.0;
END_PROGRAM

=== rejected: variable named max
PROGRAM main
VAR max : INT; END_VAR (*!*)
max := 1;
END_PROGRAM

=== rejected: variable named limit
PROGRAM main
VAR limit : INT; END_VAR (*!*)
limit := 1;
END_PROGRAM

=== rejected: variable named like a standard block
PROGRAM main
VAR ton : BOOL; END_VAR (*!*)
ton := TRUE;
END_PROGRAM

=== rejected: variable named ramp
PROGRAM main
VAR ramp : REAL; END_VAR (*!*)
ramp := 1.0;
END_PROGRAM

=== rejected: instance named like its standard type
PROGRAM main
VAR pid : PID; END_VAR (*!*)
pid(AUTO := TRUE);
END_PROGRAM

=== accepted: variables named like C++ keywords
PROGRAM main
VAR class, switch, default, new, auto, float, errno, this : INT; END_VAR
class := switch + default + new + auto + float + errno + this;
END_PROGRAM

=== rejected: variable named eof
PROGRAM main
VAR eof : BOOL; END_VAR (*!*)
eof := TRUE;
END_PROGRAM

=== accepted: variable named like an errno constant
PROGRAM main
VAR edom : INT; END_VAR
edom := 1;
END_PROGRAM

=== accepted: variable named file
PROGRAM main
VAR file : INT; END_VAR
file := 1;
END_PROGRAM

=== rejected: constant named M_PI
PROGRAM main
VAR CONSTANT M_PI : REAL := 3.14; END_VAR (*!*)
VAR r : REAL; END_VAR
r := M_PI;
END_PROGRAM

=== accepted: leading underscore
PROGRAM main
VAR _TMP_ADD3_OUT : INT; END_VAR
_TMP_ADD3_OUT := 1;
END_PROGRAM

=== invalid: double underscore
PROGRAM main
VAR a__b : INT; END_VAR (*!*)
a__b := 1;
END_PROGRAM

=== invalid: trailing underscore
PROGRAM main
VAR level_ : INT; END_VAR (*!*)
level_ := 1;
END_PROGRAM

=== invalid: names that differ only in case
PROGRAM main
VAR run : BOOL; END_VAR
VAR RUN : BOOL; END_VAR (*!*)
run := TRUE;
END_PROGRAM

=== rejected: variable named like its structure type
TYPE Motor : STRUCT run : BOOL; END_STRUCT; END_TYPE
PROGRAM main
VAR motor : Motor; END_VAR (*!*)
motor.run := TRUE;
END_PROGRAM

=== rejected: instance named like its block type
FUNCTION_BLOCK Pump VAR n : INT; END_VAR n := 1; END_FUNCTION_BLOCK
PROGRAM main
VAR pump : Pump; END_VAR (*!*)
pump();
END_PROGRAM

=== rejected: variable named like a user function
FUNCTION Scale : INT VAR_INPUT a : INT; END_VAR Scale := a; END_FUNCTION
PROGRAM main
VAR scale : INT; END_VAR (*!*)
scale := 1;
END_PROGRAM

=== rejected: variable named like a block declared later
PROGRAM main
VAR pump : BOOL; END_VAR (*!*)
pump := TRUE;
END_PROGRAM
FUNCTION_BLOCK Pump VAR n : INT; END_VAR n := 1; END_FUNCTION_BLOCK

=== rejected: variable named like its program
PROGRAM main
VAR main : BOOL; END_VAR (*!*)
main := TRUE;
END_PROGRAM

=== accepted: variable named like an enum value
TYPE Mode : (Idle, Running); END_TYPE
PROGRAM main
VAR running : BOOL; END_VAR
running := TRUE;
END_PROGRAM

=== accepted: member named like a standard function
TYPE Span : STRUCT min : INT; max : INT; END_STRUCT; END_TYPE
PROGRAM main
VAR v : Span; END_VAR
v.max := v.min;
END_PROGRAM

=== rejected: member named like a type
TYPE Mode : (Idle, Running); END_TYPE
TYPE Drive : STRUCT mode : Mode; END_STRUCT; END_TYPE (*!*)
PROGRAM main
VAR v : Drive; END_VAR
v.mode := Idle;
END_PROGRAM

=== invalid: enum value named On
TYPE Lamp : (Off, On); END_TYPE (*!*)
PROGRAM main
VAR v : Lamp; END_VAR
v := Off;
END_PROGRAM

=== rejected: enum values named Left and Right
TYPE Side : (Left, Right); END_TYPE (*!*)
PROGRAM main
VAR v : Side; END_VAR
v := Left;
END_PROGRAM

=== accepted: enum value named like a C macro
TYPE Token : (Eof, Other); END_TYPE
PROGRAM main
VAR v : Token; END_VAR
v := Eof;
END_PROGRAM

=== rejected: user block named like a library block
FUNCTION_BLOCK Hysteresis VAR n : INT; END_VAR n := 1; END_FUNCTION_BLOCK (*!*)
PROGRAM main
VAR h : Hysteresis; END_VAR
h();
END_PROGRAM

=== rejected: structure named File
TYPE File : STRUCT n : INT; END_STRUCT; END_TYPE (*!*)
PROGRAM main
VAR v : File; END_VAR
v.n := 1;
END_PROGRAM

=== accepted: function named like an IL operator
FUNCTION Calc : INT VAR_INPUT a : INT; END_VAR Calc := a; END_FUNCTION
PROGRAM main
VAR x : INT; END_VAR
x := Calc(1);
END_PROGRAM

=== rejected: block that declares EN and ENO
FUNCTION_BLOCK Pump VAR_INPUT EN : BOOL; END_VAR VAR_OUTPUT ENO : BOOL; END_VAR ENO := EN; END_FUNCTION_BLOCK (*!*)
PROGRAM main
VAR p : Pump; END_VAR
p(EN := TRUE);
END_PROGRAM

=== rejected: program variable named en
PROGRAM main
VAR en : BOOL; END_VAR (*!*)
en := TRUE;
END_PROGRAM

=== accepted: program instance q with a timer's Q
PROGRAM main
VAR t1 : TON; b : BOOL; END_VAR
b := t1.Q;
END_PROGRAM
CONFIGURATION Config0 RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0);
PROGRAM q WITH task0 : main;
END_RESOURCE END_CONFIGURATION

=== accepted: program instance named like a variable
PROGRAM main
VAR pump : BOOL; END_VAR
pump := TRUE;
END_PROGRAM
CONFIGURATION Config0 RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0);
PROGRAM pump WITH task0 : main;
END_RESOURCE END_CONFIGURATION

=== rejected: program instance named like its type
PROGRAM main
VAR b : BOOL; END_VAR
b := TRUE;
END_PROGRAM
CONFIGURATION Config0 RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0);
PROGRAM main WITH task0 : main; (*!*)
END_RESOURCE END_CONFIGURATION

=== accepted: task named like a variable
PROGRAM main
VAR fast : BOOL; END_VAR
fast := TRUE;
END_PROGRAM
CONFIGURATION Config0 RESOURCE Res0 ON PLC
TASK fast(INTERVAL := T#10ms, PRIORITY := 0);
PROGRAM inst0 WITH fast : main; END_RESOURCE END_CONFIGURATION

=== rejected: type named like a variable of the library
TYPE State : (Idle, Busy); END_TYPE (*!*)
PROGRAM main
VAR m : State; END_VAR
m := Busy;
END_PROGRAM
