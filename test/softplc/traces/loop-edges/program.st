PROGRAM main
  VAR_INPUT n : USINT; down : BOOL; END_VAR
  VAR_OUTPUT passes, last, skipped, shrunk, band : INT; top : SINT; END_VAR
  VAR i, j, stride, bound : INT; END_VAR
  passes := 0; skipped := 0; shrunk := 0;
  bound := USINT_TO_INT(n MOD 9);
  stride := SEL(down, 2, -2);
  FOR i := 4 TO bound BY stride DO passes := passes + 1; END_FOR;
  last := i;
  FOR i := 1 TO 6 DO
    IF i MOD 2 = 0 THEN CONTINUE; END_IF;
    j := 0;
    REPEAT j := j + 1; IF j = 2 THEN CONTINUE; END_IF; skipped := skipped + j; UNTIL j >= i END_REPEAT;
    WHILE j > 0 DO j := j - 1; CASE j OF 1: EXIT; 3: CONTINUE; END_CASE; skipped := skipped + 100; END_WHILE;
  END_FOR;
  FOR i := 0 TO bound DO bound := bound - 1; shrunk := shrunk + 1; END_FOR;
  FOR top := 120 TO 126 DO band := 0; END_FOR;
  CASE n OF 0, 2: band := 1; 1..100: band := 2; ELSE band := 3; END_CASE;
  IF down THEN RETURN; END_IF;
  band := band + 10;
END_PROGRAM
