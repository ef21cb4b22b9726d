TYPE
  Percent : INT(0..100);
  Row : ARRAY[1..3] OF INT;
  Spot : STRUCT at_x : INT := 4; cells : Row; label : STRING := 'a$'b'; END_STRUCT;
  Phase : (Idle, Filling, Done) := Filling;
END_TYPE
FUNCTION Swap : BOOL
  VAR_IN_OUT one, other : INT; END_VAR
  VAR kept : INT; END_VAR
  kept := one; one := other + 1; other := kept * 2; Swap := one > other;
END_FUNCTION
FUNCTION Moved : Spot
  VAR_INPUT origin : Spot; by_x : INT; END_VAR
  origin.at_x := origin.at_x + by_x; Moved := origin;
END_FUNCTION
FUNCTION_BLOCK Filler
  VAR_INPUT share : Percent; END_VAR
  VAR_IN_OUT target : Row; END_VAR
  VAR_OUTPUT seen : INT; END_VAR
  target[2] := target[1] + share; seen := share;
END_FUNCTION_BLOCK
PROGRAM main
  VAR_INPUT a, b : INT; END_VAR
  VAR_OUTPUT same, left_x, seen : INT; greater : BOOL; here, there : Spot; share : Percent; phase0 : Phase; grid : ARRAY[0..1, -1..0] OF INT := [1, 2(5)]; END_VAR
  VAR filler0 : Filler; END_VAR
  same := a;
  greater := Swap(same, same);
  there := Moved(here, b);
  here.cells[1] := a;
  share := b;
  filler0(share := a, target := here.cells, seen => seen);
  left_x := here.at_x;
  grid[ABS(a MOD 2), -ABS(b MOD 2)] := a;
  IF a > b THEN phase0 := Done; ELSIF a = b THEN phase0 := Idle; END_IF;
END_PROGRAM
