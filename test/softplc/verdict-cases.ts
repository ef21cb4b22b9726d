import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";

const CONFIGURATION = `CONFIGURATION Config0 RESOURCE Res0 ON PLC TASK task0(INTERVAL := T#10ms, PRIORITY := 0);
PROGRAM inst0 WITH task0 : main; END_RESOURCE END_CONFIGURATION\n`;

/** The cases in `verdicts/`, whose README gives their form. */
export function verdictCases(folder = path.join(import.meta.dirname, "verdicts")) {
  return readdirSync(folder)
    .filter((name) => name.endsWith(".st"))
    .flatMap((name) => readFileSync(path.join(folder, name), "utf8").split(/^=== /m).slice(1))
    .map((written) => {
      const [heading = "", ...lines] = written.split("\n");
      const [label = "", title = ""] = heading.split(/: (.*)/);
      const text = lines.join("\n") + (/^\s*CONFIGURATION/im.test(written) ? "" : CONFIGURATION);
      return { label, title, text, line: lines.findIndex((line) => line.endsWith("(*!*)")) + 1 };
    });
}
