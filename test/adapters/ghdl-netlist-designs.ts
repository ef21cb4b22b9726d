export const IEEE = "library ieee; use ieee.std_logic_1164.all, ieee.numeric_std.all;";

/** A design in which each output is one expression, so that a difference names the operator. */
function expressions(
  inputs: string,
  declarations: string,
  outputs: Record<string, [number, string]>,
): string {
  const entries = Object.entries(outputs);
  const ports = entries.map(([name, [width]]) => `${name} : out std_logic_vector(${width - 1} downto 0)`);
  return `${IEEE} entity top is port (${inputs};\n${ports.join(";\n")}); end;
    architecture a of top is
      function bit1(b : boolean) return unsigned is begin if b then return "1"; else return "0"; end if; end;
      ${declarations}
    begin
      ${entries.map(([name, [, value]]) => `${name} <= std_logic_vector(${value});`).join("\n")}
    end;`;
}

const comparisons = (a: string, b: string): string =>
  ["<", "<=", ">", ">=", "=", "/="].map((operator) => `bit1(${a} ${operator} ${b})`).join(" & ");

const arithmetic = expressions(
  "a, b : in unsigned(6 downto 0); s, t : in signed(6 downto 0); n : in unsigned(3 downto 0); w : in unsigned(69 downto 0)",
  "function nonzero(x : signed) return signed is begin if x = 0 then return to_signed(-2, 7); end if; return x; end;",
  {
    logic: [49, "(a and b) & (a or b) & (a xor b) & (a nand b) & (a nor b) & (a xnor b) & (not a)"],
    reductions: [3, "unsigned'((and a) & (or a) & (xor a))"],
    sums: [28, "(a + b) & (a - b) & unsigned(s + t) & unsigned(s - 3)"],
    carry_lost: [8, "resize(a + b, 8)"],
    negated: [14, "(-s) & abs s"],
    uproduct: [11, "a * n"],
    sproduct: [14, "s * t"],
    uquotient: [21, '(a / (b or 7d"1")) & (a mod (b or 7d"1")) & (a rem (b or 7d"1"))'],
    squotient: [7, "s / nonzero(t)"],
    smodulus: [7, "s mod nonzero(t)"],
    sremainder: [7, "s rem nonzero(t)"],
    iquotient: [9, "to_signed(to_integer(s) / 4, 9)"],
    imodulus: [18, "to_signed(to_integer(s) mod 8, 9) & to_signed(to_integer(s) mod (-5), 9)"],
    iremainder: [9, "to_signed(to_integer(s) rem 5, 9)"],
    icompound: [
      18,
      "to_signed((to_integer(s) - to_integer(a)) / (-1), 9) & to_signed((to_integer(n) * to_integer(t) + 1) mod 10, 9)",
    ],
    iproduct: [16, "to_signed(to_integer(s) * to_integer(t), 16)"],
    extremes: [28, "minimum(a, b) & maximum(a, b) & unsigned(minimum(s, t)) & unsigned(maximum(s, t))"],
    iextremes: [
      16,
      "to_signed(minimum(to_integer(s), to_integer(t)), 8) & to_signed(maximum(to_integer(s), to_integer(t)), 8)",
    ],
    uorder: [6, comparisons("a", "n")],
    sorder: [6, comparisons("s", "t")],
    iorder: [6, comparisons("to_integer(s)", "-1")],
    shifts: [14, "shift_left(a, to_integer(n)) & shift_right(a, to_integer(n))"],
    sshifts: [14, "shift_left(s, to_integer(n)) & shift_right(s, to_integer(n))"],
    rotations: [14, "rotate_left(a, to_integer(n)) & rotate_right(a, to_integer(n))"],
    rotations4: [8, "rotate_left(n, to_integer(a)) & rotate_right(n, to_integer(a))"],
    fixed_rotation: [14, "rotate_left(a, 2) & rotate_right(a, 9)"],
    resized: [23, "resize(s, 10) & signed(resize(a, 10) & resize(a, 3))"],
    narrowed: [4, "resize(s, 3) &\tresize(t, 1)"],
    truncated: [3, "to_signed(to_integer(s), 3)"],
    wide: [70, 'w + 70x"2F_0123_4567_89AB_CDEF"'],
    wide_small: [70, "w xor to_unsigned(5, 70)"],
    wide_negative: [70, "signed(w) + (-5)"],
    wide_unknown: [40, 'unsigned\'(x"F0123456" & "1X0-1010")'],
  },
);

const indexing = `${IEEE}
  entity top is port (
    clk, en : in std_logic; v : in std_logic_vector(17 downto 0); p, q : in unsigned(1 downto 0);
    k : in unsigned(2 downto 0); down_bit, up_bit, cell, field : out std_logic;
    down_slice, up_slice, strided, row : out std_logic_vector(2 downto 0);
    put_bit, put_slice, put_up, put_cell, put_field, held : out std_logic_vector(17 downto 0));
  end;
  architecture a of top is
    type grid is array (0 to 2) of std_logic_vector(2 downto 0);
    type pair is record flag : std_logic; bits : std_logic_vector(4 downto 0); end record;
    type pairs is array (3 downto 1) of pair;
    signal up : std_logic_vector(2 to 19);
    signal g : grid;
    signal r : pairs;
    signal i, j : natural range 0 to 2;
    signal n : natural range 0 to 7;
    signal kept : std_logic_vector(17 downto 0) := 18x"2A5A5";
  begin
    i <= 0 when p = 3 else to_integer(p); j <= 1 when q = 3 else to_integer(q); n <= to_integer(k);
    up <= v;
    g <= (v(2 downto 0), v(5 downto 3), v(8 downto 6));
    r <= ((v(0), v(5 downto 1)), (v(6), v(11 downto 7)), (v(12), v(17 downto 13)));
    down_bit <= v(n + 3); up_bit <= up(n + 4); cell <= g(i)(j); row <= g(j); field <= r(i + 1).bits(j);
    down_slice <= v(n + 4 downto n + 2); up_slice <= up(n + 3 to n + 5); strided <= v(2 * n + 2 downto 2 * n);
    process (all)
      variable x : std_logic_vector(17 downto 0);
      variable u : std_logic_vector(0 to 17);
      variable h : grid;
      variable s : pairs;
    begin
      x := v; x(n) := en; put_bit <= x;
      x := v; x(n + 3 downto n + 1) := std_logic_vector(k); put_slice <= x;
      u := v; u(2 * n to 2 * n + 1) := std_logic_vector(p); put_up <= u;
      h := g; h(i)(j) := en; put_cell <= h(0) & h(1) & h(2) & 9x"0";
      s := r; s(i + 1).bits(j) := en; s(j + 1).flag := '1';
      put_field <= s(1).flag & s(1).bits & s(2).flag & s(2).bits & s(3).flag & s(3).bits;
    end process;
    process (clk) begin
      if rising_edge(clk) then if en then kept(2 * n + 1 downto 2 * n) <= std_logic_vector(q); end if; end if;
    end process;
    held <= kept;
  end;`;

const choices = `${IEEE}
  entity top is port (clk, rst, go : in std_logic; k : in std_logic_vector(2 downto 0);
    code, picked : out std_logic_vector(2 downto 0)); end;
  architecture a of top is
    type phase is (idle, load, run, flush, done);
    signal state : phase := load;
  begin
    process (clk) begin
      if rising_edge(clk) then
        case state is
          when idle => if go then state <= load; end if;
          when load => state <= run;
          when run => if k(0) then state <= flush; elsif k(1) then state <= done; end if;
          when others => state <= idle;
        end case;
        if rst then state <= idle; end if;
      end if;
    end process;
    code <= std_logic_vector(to_unsigned(phase'pos(state), 3));
    with k select picked <= "101" when "000" | "011", go & go & '0' when "110", not k when others;
  end;`;

const registers = `${IEEE}
  entity top is port (clk, rst, reset_n, en : in std_logic; d : in unsigned(3 downto 0);
    counted, fallen, unreset, partly, summed : out unsigned(3 downto 0); started : out std_logic := '1';
    defaulted : out unsigned(2 downto 0) := "101"; tied : out std_logic := '1'; seen : out std_logic);
    attribute keep : boolean; attribute keep of defaulted, seen : signal is true;
  end;
  architecture a of top is
    signal count : unsigned(3 downto 0) := x"9";
    signal plain : unsigned(3 downto 0) := x"6";
    signal ever : boolean;
    signal part : unsigned(3 downto 0) := "1010";
  begin
    process (clk, rst) begin
      if rst then count <= x"3";
      elsif rising_edge(clk) then plain <= d; if en then count <= count + 1; end if; end if;
    end process;
    process (clk, reset_n) begin
      if not reset_n then fallen <= x"C"; elsif falling_edge(clk) then fallen <= d xor count; end if;
    end process;
    process (clk)
      variable sum : unsigned(3 downto 0) := x"5";
    begin
      if rising_edge(clk) then sum := sum + d; summed <= sum; started <= en; part(2) <= en; end if;
      if rising_edge(clk) and d = 7 then ever <= true; end if;
    end process;
    counted <= count; unreset <= plain; partly <= part; defaulted(1) <= en; seen <= '1' when ever else '0';
  end;`;

const memories = `${IEEE}
  entity top is port (clk, we, re : in std_logic; wa, ra : in unsigned(2 downto 0); d : in unsigned(7 downto 0);
    old_word, new_word, bumped, direct, looked_up, lanes, twice, gridded, tabled, later : out unsigned(7 downto 0)); end;
  architecture a of top is
    type words is array (natural range <>) of unsigned(7 downto 0);
    type grid is array (0 to 1) of words(0 to 3);
    constant rom : words(0 to 7) := (x"11", x"22", x"3C", x"47", x"5A", x"69", x"7E", x"81");
    constant table : grid := (rom(4 to 7), rom(0 to 3));
    signal ram, double : words(0 to 7) := rom;
    signal halves : words(9 downto 2) := rom;
    signal g : grid := table;
  begin
    process (clk, ra)
      variable first, second, third : words(0 to 7) := rom;
    begin
      if rising_edge(clk) then
        if we then ram(to_integer(wa)) <= d; first(to_integer(wa)) := d; end if;
        if re then old_word <= ram(to_integer(ra)); end if;
        new_word <= first(to_integer(ra));
        second(to_integer(wa)) := d; bumped <= second(to_integer(ra)) + 1;
        looked_up <= rom(to_integer(ra));
        if we then halves(to_integer(wa) + 2)(3 downto 0) <= d(3 downto 0); end if;
        if re then halves(to_integer(wa) + 2)(7 downto 4) <= d(7 downto 4); end if;
        lanes <= halves(to_integer(ra) + 2);
        if we then double(to_integer(wa)) <= d; end if;
        if re then double(to_integer(ra)) <= not d; end if;
        twice <= double(to_integer(d(2 downto 0)));
        g(to_integer(wa(2 downto 2)))(to_integer(wa(1 downto 0))) <= d;
        gridded <= g(to_integer(ra(2 downto 2)))(to_integer(ra(1 downto 0)));
        third(to_integer(wa)) := d;
      end if;
      later <= third(to_integer(ra));
    end process;
    direct <= ram(to_integer(ra));
    tabled <= table(to_integer(ra(2 downto 2)))(to_integer(ra(1 downto 0)));
  end;`;

const uneven = `${IEEE}
  entity top is port (clk : in std_logic; x, y : in unsigned(1 downto 0); d : in unsigned(3 downto 0);
    q, marks : out unsigned(3 downto 0)); end;
  architecture a of top is
    type row is array (0 to 2) of unsigned(3 downto 0);
    type grid is array (0 to 3) of row;
    signal g : grid := (others => (x"1", x"2", x"3"));
  begin
    process (clk) variable marked : unsigned(3 downto 0) := x"6"; begin
      if rising_edge(clk) then
        marked(to_integer(x)) := d(0); marks <= marked;
        g(to_integer(x))(to_integer(y) mod 3) <= d; q <= g(to_integer(y))(to_integer(x) mod 3);
      end if;
    end process;
  end;`;

const tristates = `${IEEE}
  entity driver is port (pad : inout std_logic; en, d : in std_logic; q : out std_logic); end;
  architecture a of driver is begin pad <= d when en else 'Z'; q <= pad; end;
  ${IEEE}
  entity top is port (clk, e, f : in std_logic; d : in std_logic_vector(1 downto 0);
    pins : inout std_logic_vector(1 downto 0); listened, released : inout std_logic;
    heard : out std_logic_vector(3 downto 0); simple, nested, selected, clocked, shared_bus : out std_logic_vector(1 downto 0);
    open_drain, never : out std_logic); end;
  architecture a of top is begin
    each: for i in 0 to 1 generate
      u: entity work.driver port map (pins(i), d(i), e, heard(i));
    end generate;
    released <= 'Z'; never <= 'Z';
    heard(3 downto 2) <= (listened and e) & (released and e);
    simple <= d when e else "ZZ";
    nested <= d when e else not d when f else "ZZ";
    with d select selected <= e & 'Z' when "00", f & e when "01", "ZZ" when others;
    open_drain <= '0' when e else 'Z';
    shared_bus <= d when e and f else "ZZ";
    shared_bus <= not d when not e else "ZZ";
    process (clk) begin
      if rising_edge(clk) then if e then clocked <= d; elsif f then clocked <= "ZZ"; end if; end if;
    end process;
  end;`;

const names = `${IEEE}
  package types is type link is record valid : std_logic; data : unsigned(1 downto 0); end record; end;
  ${IEEE} use work.types.all;
  entity module is generic (n : natural); port (wire : in link; nothing : in unsigned(n - 1 downto 0); assign : out link); end;
  architecture a of module is begin assign <= (not wire.valid, resize(nothing & wire.data, 2) + n); end;
  ${IEEE} use work.types.all;
  entity Top is port (input : in unsigned(0 to 1); Reg : in std_logic; output, always : out unsigned(0 to 2)); end;
  architecture a of Top is
    signal logic, initial, u_assign : link;
    signal n1_o, \\a+b\\, \\a-b\\ : std_logic;
  begin
    \\a+b\\ <= input(0); \\a-b\\ <= not \\a+b\\; n1_o <= Reg xor \\a-b\\;
    logic <= (n1_o, input);
    u: entity work.module generic map (0) port map (logic, "", initial);
    task: entity work.module generic map (2) port map (initial, input, u_assign);
    output <= initial.valid & initial.data; always <= u_assign.valid & u_assign.data;
  end;`;

export const DESIGNS = { arithmetic, indexing, choices, registers, memories, uneven, tristates, names };
