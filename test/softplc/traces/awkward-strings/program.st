PROGRAM main
  VAR_INPUT which : BOOL; END_VAR
  VAR_OUTPUT a, b, c : STRING; size : INT; END_VAR
  a := SEL(which, '20 °C $0Ab$L$T$"', 'it$'s (* open');
  b := SEL(which, 'LEVEL AT 50% END_VAR {x}', 'what??/ $$5, "ok"');
  c := CONCAT(a, b, a, b, a, b, a, b);
  size := LEN(c);
END_PROGRAM
