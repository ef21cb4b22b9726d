-- `clean` follows `raw` once that has stood still for CYCLES cycles.
library ieee;
use ieee.std_logic_1164.all;

entity debounce is
  generic (CYCLES : positive := 3);
  port (
    clk, rst, raw : in  std_logic;
    clean         : out std_logic
  );
end entity;

architecture rtl of debounce is
  signal steady : natural range 0 to CYCLES - 1;
begin
  process (clk)
  begin
    if rising_edge(clk) then
      if rst = '1' then
        clean  <= '0';
        steady <= 0;
      elsif raw = clean then
        steady <= 0;
      elsif steady = CYCLES - 1 then
        clean  <= raw;
        steady <= 0;
      else
        steady <= steady + 1;
      end if;
    end if;
  end process;
end architecture;
