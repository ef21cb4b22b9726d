PROGRAM main
  VAR_INPUT up, down, clear, load : BOOL; span : TIME; END_VAR
  VAR_OUTPUT on_q, off_q, pulse_q, top, bottom : BOOL; on_et, off_et, pulse_et : TIME; c1 : INT; c2 : UDINT; c3 : LINT; c4 : ULINT; END_VAR
  VAR t1 : TON; t2 : TOF; t3 : TP; both : CTUD; wide : CTD_UDINT; wider : CTU_LINT; widest : CTUD_ULINT; END_VAR
  t1(EN := NOT clear, IN := up, PT := span, Q => on_q, ET => on_et);
  IF NOT load THEN t2(IN := up, PT := span, Q => off_q, ET => off_et); END_IF;
  t3(up, span, pulse_q, pulse_et);
  both(CU := up, CD := down, R := clear AND load AND up, LD := load AND down AND NOT up, PV := 3, QU => top, QD => bottom, CV => c1);
  wide(CD := down, LD := load AND clear, PV := 2, CV => c2);
  wider(CU := up, R := clear AND load, PV := 4, CV => c3);
  widest(CU := up, CD := down, PV := 2, CV => c4);
END_PROGRAM
