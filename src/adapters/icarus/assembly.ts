import { MARK } from "../simulation/simulation.js";

const STANDARD_ERROR = `32'b1${"0".repeat(29)}10`;
const OPERAND = String.raw`"[^"]*"|[&\w]+<[^>]*>+|[^, ]+`;
const OPENING = new RegExp(
  String.raw`^ +%vpi_\S+ (\d+ \d+) "\$(fopen[rwa]?|readmem[hb])"(?: \d+)?, (${OPERAND})(?:, (${OPERAND}))?.*$`,
  "gm",
);
const ENDING = /^ +%vpi_call\S* (\d+ \d+) "\$(finish|finish_and_return|stop)".*$/gm;

/**
 * Makes a compiled simulation say which files it opens and how it ends, which Icarus does not.
 * In vvp's assembly no macro hides a call. Each added call pops nothing, so the next finds its operands.
 */
export function announceCalls(assembly: string): string {
  const announce = (place: string, format: string, ...operands: string[]): string =>
    `    %vpi_call ${place} "$fdisplay", ${[STANDARD_ERROR, `"${MARK}${format}"`, ...operands].join(", ")} {0 0 0};\n`;
  // On standard output, so that it keeps its place among what the bench prints.
  const tell = (place: string, mark: string): string =>
    `    %vpi_call ${place} "$display", "${MARK}${mark}" {0 0 0};\n`;
  const finals = new Set(assembly.match(/(?<=^ +\.thread )T_\d+(?=, \$final;)/gm));
  return assembly
    .replace(
      /^(T_\d+) ;\n/gm,
      (start, label: string) => start + (finals.has(label) ? tell("0 0", "final") : ""),
    )
    .replace(OPENING, (call, place: string, task: string, name: string, given: string | undefined) => {
      const mode =
        task === "fopen" ? (given ?? `"w"`) : `"${task.startsWith("fopen") ? task.slice(-1) : "r"}"`;
      return name.startsWith('"_trellis/') && task !== "fopen"
        ? call
        : announce(place, "open %0s %0s", mode, name) + call;
    })
    .replace(
      ENDING,
      (call, place: string, task: string) => tell(place, task === "stop" ? "stop" : "finish") + call,
    );
}

/** The names of the modules that are instantiated. */
export function modulesIn(assembly: string): Set<string> {
  return new Set(assembly.match(/(?<=^\S+ \.scope module, "(?:[^"\\]|\\.)*" ")[^"]*/gm));
}
