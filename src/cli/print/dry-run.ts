import type { DryRun } from "../../runtime/dry-run.js";
import type { Forecast } from "../../runtime/forecaster.js";
import { oneLine, quoted, type Style } from "./output.js";

const VERB_WIDTH = "would reuse".length;
const INDENT = " ".repeat(VERB_WIDTH + 2);
const COLOURS = { reuse: "green", run: "cyan", wait: "yellow", skip: "dim", fail: "red" } as const;

export function formatDryRun({ workflow, profile, run, steps }: DryRun, style: Style): string {
  const which = run === null ? "start a new run" : `go on with the run ${run}`;
  const lines = steps.flatMap((forecast) => forecastLines(forecast, style));
  return [
    ...lines,
    `\n${style.bold("Nothing was run.")} ${workflow} (${profile}) would ${which}; each line assumes that all above it pass.`,
  ].join("\n");
}

function forecastLines(
  { id, kind, would, text, reason, risk, impact = [] }: Forecast,
  style: Style,
): string[] {
  const waitsFor =
    kind === "task" ? "for its task to be done" : kind === "confirm" ? "for a tick" : "for an approval";
  const verb = kind === "gate" && would === "run" ? "open" : would;
  const note = reason ?? (would === "wait" ? waitsFor : undefined);
  const details =
    would === "reuse"
      ? []
      : [...(text === undefined ? [] : [text]), ...impact.map((line) => `impact: ${line}`)];
  return [
    `${style[COLOURS[would]](`would ${verb}`.padEnd(VERB_WIDTH))}  ${oneLine(`${id}${risk ? ` (${risk})` : ""}${note ? `: ${note}` : ""}`)}`,
    ...details.map((detail) => quoted(detail, INDENT, style)),
  ];
}
