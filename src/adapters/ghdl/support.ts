import { BENCH } from "../scenarios/harness.js";

export const SUPPORT = `${BENCH}_support`;

/** What the generated bench calls. It is VHDL-93, which every later standard reads too. */
export const SUPPORT_PACKAGE = `library ieee;
use ieee.std_logic_1164.all;
use ieee.numeric_std.all;

package ${SUPPORT} is
  subtype logic is std_logic;
  subtype bits is std_logic_vector;
  -- As many bits as synthesis gives a number of this range.
  function width_of(low, high : integer) return positive;
  function to_number(value : bits; low, high : integer) return integer;
  function from_number(value : integer; width : positive) return bits;
  function to_bits(value : bit_vector) return bits;
  function from_bits(value : bits) return bit_vector;
  function only(value : bits) return logic;
  function driven(enable : logic; value : bits) return bits;
  function filled(level : character; width : natural) return bits;
  function weak(level : integer) return bits;
  function parsed(text : string) return bits;
  function shown(value : bits) return string;
end;

package body ${SUPPORT} is
  function width_of(low, high : integer) return positive is
    variable rest : natural := 0;
    variable width : natural := 0;
  begin
    if high > 0 then rest := high; end if;
    if low < 0 and -(low + 1) > rest then rest := -(low + 1); end if;
    while rest > 0 loop
      width := width + 1;
      rest := rest / 2;
    end loop;
    if low < 0 or width = 0 then return width + 1; end if;
    return width;
  end;

  function to_number(value : bits; low, high : integer) return integer is
  begin
    if is_x(value) then
      if low < 0 and high >= 0 then return 0; end if;
      return low;
    end if;
    if low < 0 then return to_integer(signed(value)); end if;
    return to_integer(unsigned(value));
  end;

  function from_number(value : integer; width : positive) return bits is
    constant whole : signed(32 downto 0) := to_signed(value, 33);
  begin
    return bits(whole(width - 1 downto 0));
  end;

  function to_bits(value : bit_vector) return bits is
  begin
    return to_stdlogicvector(value);
  end;

  function from_bits(value : bits) return bit_vector is
  begin
    return to_bitvector(value);
  end;

  function only(value : bits) return logic is
  begin
    return value(value'left);
  end;

  function driven(enable : logic; value : bits) return bits is
  begin
    if enable = '1' then return value; end if;
    return filled('Z', value'length);
  end;

  function filled(level : character; width : natural) return bits is
    constant result : bits(width - 1 downto 0) := (others => logic'value(''' & level & '''));
  begin
    return result;
  end;

  function weak(level : integer) return bits is
  begin
    if level = 1 then return filled('H', 1); end if;
    return filled('L', 1);
  end;

  function parsed(text : string) return bits is
    variable result : bits(text'range) := (others => '0');
  begin
    for i in text'range loop
      if text(i) = '1' then result(i) := '1'; end if;
    end loop;
    return result;
  end;

  function shown(value : bits) return string is
    constant ordered : bits(1 to value'length) := value;
    variable text : string(ordered'range);
  begin
    for i in ordered'range loop
      case ordered(i) is
        when '0' | 'L' => text(i) := '0';
        when '1' | 'H' => text(i) := '1';
        when 'Z' => text(i) := 'z';
        when others => text(i) := 'x';
      end case;
    end loop;
    return text;
  end;
end;
`;
