library ieee;
use ieee.std_logic_1164.all;

entity debounce_tb is
end entity;

architecture sim of debounce_tb is
  signal clk, raw, clean : std_logic := '0';
  signal rst             : std_logic := '1';
begin
  dut : entity work.debounce generic map (CYCLES => 10) port map (clk, rst, raw, clean);

  clk <= not clk after 5 ns;

  process
  begin
    wait for 20 ns;
    rst <= '0';
    for cycles in 1 to 9 loop
      raw <= '1';
      wait for cycles * 10 ns;
      raw <= '0';
      wait for 10 ns;
      assert clean = '0' report "a bounce got through";
    end loop;
    raw <= '1';
    wait for 100 ns;
    assert clean = '1' report "the press was missed";
    report "BOUNCES IGNORED" severity failure;
  end process;
end architecture;
