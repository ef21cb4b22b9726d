FUNCTION Halve : INT
  VAR_INPUT x : INT; END_VAR
  VAR_OUTPUT rest : INT := 9; END_VAR
  VAR_IN_OUT calls : INT; END_VAR
  calls := calls + 1;
  IF x < 0 THEN ENO := FALSE; RETURN; END_IF;
  Halve := x / 2;
  rest := x MOD 2;
END_FUNCTION
FUNCTION_BLOCK Adder
  VAR_INPUT x : INT; END_VAR
  VAR_OUTPUT total : INT; END_VAR
  VAR_IN_OUT shared : INT; END_VAR
  VAR_TEMP scratch : INT; END_VAR
  scratch := scratch + x;
  total := total + scratch;
  shared := shared + 1;
  ENO := total > 0;
END_FUNCTION_BLOCK
PROGRAM main
  VAR_INPUT run : BOOL; a, b : INT; END_VAR
  VAR_OUTPUT sum, quotient, half, rest, calls, total, picked, moved : INT; ok1, ok2, ok3, ok4, ok5, more : BOOL; scaled : REAL; END_VAR
  VAR adder0 : Adder; _TMP_ADD1_OUT : INT; _TMP_ADD1_ENO : BOOL; END_VAR
  _TMP_ADD1_OUT := ADD(EN := run, IN1 := a, IN2 := b, ENO => _TMP_ADD1_ENO);
  IF _TMP_ADD1_ENO THEN sum := _TMP_ADD1_OUT; END_IF;
  quotient := DIV(EN := run, IN1 := a, IN2 := b, ENO => ok1);
  half := Halve(EN := run, x := a, calls := calls, rest => rest, ENO => ok2);
  adder0(EN := ok2, x := b, shared := calls, total => total, ENO => ok3);
  picked := MUX(EN := run, K := b, IN0 := a, IN1 := 7, IN2 := 8, ENO => ok4);
  moved := MOVE(EN := run, IN := a);
  more := GT(EN := run, IN1 := a, IN2 := b, ENO => ok5);
  scaled := INT_TO_REAL(EN := more, IN := a);
END_PROGRAM
