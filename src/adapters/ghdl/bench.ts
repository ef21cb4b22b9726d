/** The generated bench in VHDL: a wrapper that turns the ports into bits, and a driver that knows only those. */
import type { Stage } from "../rtl/stage.js";
import { BENCH, FILES, type Harness, type Slice, STEPS_IN_FULL, type Wiring } from "../scenarios/harness.js";
import { MARK } from "../simulation/simulation.js";
import type { Entity, EntityPort } from "./entity.js";
import { SUPPORT, SUPPORT_PACKAGE } from "./support.js";

export const PROBE = "trellis_probe";

/** The wrapper has the design's own context, so it names all else in full. */
const OWN = `work.${SUPPORT}`;

const AFTER_START = " when now > 0 ns else unaffected";

function wrapper(
  name: string,
  entity: Entity,
  settings: readonly string[],
  declarations: readonly string[],
  statements: readonly string[],
): string {
  const generics = [...entity.generics, ...settings];
  const unit = (
    own: string,
    declared: readonly string[],
    stated: readonly string[],
  ): string => `${entity.context}
entity ${own} is
${generics.length > 0 ? `  generic (${generics.join(";\n    ")});` : ""}
end;

architecture generated of ${own} is
  ${declared.join("\n  ")}
begin
  ${stated.join("\n  ")}
end;
`;
  const declared = [
    ...entity.ports.map(({ type }, index) => `subtype trellis_t${index} is ${type};`),
    ...declarations,
  ];
  if (entity.relayed.length === 0) return unit(name, declared, statements);
  // In an instance, the defaults are worked out from what it is given.
  const given = [...entity.relayed, ...settings.flatMap((setting) => setting.match(/trellis_\w+/g) ?? [])];
  const instance = `trellis_inner : entity work.${name}_inner generic map (${given.map((each) => `${each} => ${each}`).join(", ")});`;
  return unit(`${name}_inner`, declared, statements) + unit(name, [], [instance]);
}

function bounds(index: number): string {
  const type = `trellis_t${index}`;
  return `${type}'pos(${type}'low), ${type}'pos(${type}'high)`;
}

/** Reports each port's width, and the range of a discrete one, which only elaboration can tell. */
export function writeProbe(entity: Entity, stage: Stage): string {
  const reports = entity.ports.map(({ encoding }, index) => {
    const numbers =
      encoding === "discrete"
        ? [`${OWN}.width_of(${bounds(index)})`, ...bounds(index).split(", ")]
        : [encoding === "logic" ? "1" : `trellis_t${index}'length`];
    const text = numbers.map((number) => ` & " " & integer'image(${number})`).join("");
    return `assert false report "${MARK}port ${index}"${text} severity note;`;
  });
  return stage.write("probe.vhd", SUPPORT_PACKAGE + wrapper(PROBE, entity, [], [], reports));
}

export function writeVhdlBench(entity: Entity, harness: Harness, stage: Stage): string {
  const { wirings, inputWidth, outputWidth } = harness;
  const pairs = wirings.flatMap((wiring) => {
    const port = entity.ports[wiring.index];
    return port ? [{ wiring, port }] : [];
  });
  const drawn = wirings.filter(({ role }) => role === "drawn").map(({ index }) => `trellis_high${index}`);
  const settings = [
    "trellis_falling, trellis_changes : integer := 0",
    "trellis_from, trellis_to : integer := -1",
    ...drawn.map((name) => `${name} : integer := 0`),
  ];
  const declarations = [
    `signal trellis_clock : ${OWN}.bits(0 downto 0);`,
    `signal trellis_early, trellis_inputs : ${OWN}.bits(${inputWidth - 1} downto 0);`,
    `signal trellis_outputs : ${OWN}.bits(${outputWidth - 1} downto 0);`,
    ...wirings.flatMap(({ role, index }) =>
      role === "running" ? `signal trellis_c${index} : ${OWN}.bits(0 downto 0);` : [],
    ),
    ...pairs.map(
      ({ wiring, port }) =>
        `signal trellis_p${wiring.index} : trellis_t${wiring.index}${firstLevel(wiring, port)};`,
    ),
  ];
  const map = (keyword: string, items: readonly string[]): string =>
    items.length > 0 ? ` ${keyword} map (${items.join(", ")})` : "";
  const statements = [
    `dut : entity work.${entity.name}${map("generic", entity.genericNames)}${map(
      "port",
      pairs.map(({ wiring }) => `trellis_p${wiring.index}`),
    )};`,
    ...pairs.flatMap(({ wiring, port }) => connect(wiring, port)),
    `trellis_driver : entity work.${BENCH}_driver generic map (trellis_falling, trellis_changes, trellis_from, trellis_to)`,
    "  port map (trellis_clock, trellis_early, trellis_inputs, trellis_outputs);",
  ];
  return stage.write(
    "bench.vhd",
    driver(harness, stage) + wrapper(BENCH, entity, settings, declarations, statements),
  );
}

function range({ high, low }: Slice): string {
  return `(${high} downto ${low})`;
}

function toPort(bits: string, index: number, { encoding }: EntityPort): string {
  if (encoding === "logic") return `${OWN}.only(${bits})`;
  if (encoding === "bit vector") return `${OWN}.from_bits(${bits})`;
  const type = `trellis_t${index}`;
  return encoding === "discrete"
    ? `${type}'val(${OWN}.to_number(${bits}, ${bounds(index)}))`
    : `${type}(${bits})`;
}

/** A weak level is no edge to `clk = '1'`, yet `falling_edge` takes it for the level before the first edge. */
function firstLevel({ role, index }: Wiring, port: EntityPort): string {
  if (role === "drawn") return ` := ${toPort(`${OWN}.from_number(trellis_high${index}, 1)`, index, port)}`;
  if (role !== "main" && role !== "running") return "";
  return ` := ${toPort(`${OWN}.weak(${role === "main" ? "1 - trellis_falling" : "1"})`, index, port)}`;
}

function connect(wiring: Wiring, port: EntityPort): string[] {
  const { index } = wiring;
  const { width } = wiring.port;
  const net = `trellis_p${index}`;
  const drive = (bits: string, condition = ""): string =>
    `${net} <= ${toPort(bits, index, port)}${condition};`;
  const show = (slice: Slice): string => {
    if (port.encoding === "logic") return `trellis_outputs(${slice.low}) <= ${net};`;
    const bits =
      port.encoding === "discrete"
        ? `from_number(trellis_t${index}'pos(${net}), ${width})`
        : `${port.encoding === "bit vector" ? "to_bits" : "bits"}(${net})`;
    return `trellis_outputs${range(slice)} <= ${OWN}.${bits};`;
  };
  switch (wiring.role) {
    case "main":
      return [drive("trellis_clock", AFTER_START)];
    case "running": {
      const half = (level: string): string =>
        `wait for ${wiring.halfPeriod} ns; trellis_c${index} <= ${OWN}.filled('${level}', 1);`;
      return [
        `process begin ${half("0")} ${half("1")} end process;`,
        drive(`trellis_c${index}`, AFTER_START),
      ];
    }
    case "drawn":
      return [drive(`trellis_early${range(wiring.input)}`, AFTER_START)];
    case "input":
      return [drive(`trellis_inputs${range(wiring.input)}`)];
    case "output":
      return [show(wiring.output)];
    case "inout":
      return [
        drive(`${OWN}.driven(trellis_inputs(${wiring.enable}), trellis_inputs${range(wiring.input)})`),
        ...(wiring.isPulledUp ? [drive(`${OWN}.filled('H', ${width})`)] : []),
        show(wiring.output),
      ];
  }
}

function driver({ inputWidth, outputWidth, outputSlices, hold, clocking }: Harness, stage: Stage): string {
  const watches = outputSlices.map(
    (slice, index) =>
      `strayed := strayed or (checked(${index + 1}) = '1' and shown(outputs${range(slice)}) /= shown(recorded${range(slice)}));`,
  );
  return `library ieee;
use ieee.std_logic_1164.all;
use std.textio.all;
use ${OWN}.all;

entity ${BENCH}_driver is
  generic (falling, changes, first, last : integer);
  port (clock : out bits(0 downto 0);
        early, inputs : out bits(${inputWidth - 1} downto 0);
        outputs : in bits(${outputWidth - 1} downto 0));
end;

architecture generated of ${BENCH}_driver is
begin
  process
    file stimulus : text open read_mode is "${stage.own(FILES.stimulus)}";
    file trace : text open write_mode is "${stage.own(FILES.trace)}";
    variable row, result : line;
    variable space : character;
    variable given : string(1 to ${inputWidth});
    variable checked : string(1 to ${outputSlices.length});
    variable recorded : bits(outputs'range);
    variable step, length : integer := 0;
    variable fresh, strayed : boolean := false;
  begin
    run : while not endfile(stimulus) loop
      readline(stimulus, row);
      read(row, length); read(row, space); read(row, given); read(row, space); read(row, checked);
      fresh := true;
      for i in 1 to length loop
        early <= parsed(given);
        if step = 0 then inputs <= parsed(given);
        else clock <= from_number(1 - falling, 1);
        end if;
        wait for ${hold} ns;
        inputs <= parsed(given);
        wait for ${clocking.step / 2 - hold} ns;
        clock <= from_number(falling, 1);
        wait for ${clocking.step / 2 - 1} ns;
        if not fresh and outputs /= recorded then
          ${watches.join("\n          ")}
          fresh := changes = 1;
        end if;
        if fresh or strayed or step < ${STEPS_IN_FULL} or (first >= 0 and step >= first) then
          write(result, integer'image(step) & " " & shown(outputs));
          writeline(trace, result);
          recorded := outputs;
        end if;
        fresh := false;
        step := step + 1;
        exit run when (last < 0 and strayed) or (last >= 0 and step > last);
        wait for 1 ns;
      end loop;
    end loop;
    write(result, "end " & integer'image(step));
    writeline(trace, result);
    file_close(trace);
    -- The one way to end a simulation in VHDL-93.
    report "${MARK}done" severity failure;
    wait;
  end process;
end;

`;
}
