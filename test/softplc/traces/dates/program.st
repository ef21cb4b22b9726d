PROGRAM main
  VAR_INPUT day : DATE; clock : TOD; span : TIME; END_VAR
  VAR_OUTPUT moment, later : DT; date_part : DATE; clock_part, shifted : TOD; gap : TIME; seconds : UDINT; early : BOOL; clock_text, span_text : STRING; END_VAR
  moment := CONCAT_DATE_TOD(day, clock);
  later := moment + span + T#2h;
  date_part := DT_TO_DATE(later);
  clock_part := DT_TO_TOD(later);
  shifted := ADD_TOD_TIME(TOD#12:00:00, span);
  gap := day - D#2000-01-01;
  seconds := DT_TO_UDINT(moment);
  early := clock < TOD#06:30:00 OR later > DT#2010-06-15-08:00:00;
  clock_text := TOD_TO_STRING(clock);
  span_text := TIME_TO_STRING(span);
END_PROGRAM
