import type { Finding } from "../../plan/adapter.js";
import type { Stage } from "../rtl/stage.js";
import { HARNESS } from "../rtl/staged-design.js";
import { literally } from "../rtl/verilog-text.js";
import { latchMessage } from "./structure.js";

const DIAGNOSTIC = /^(?:([^:]+):(\d+)[\d.-]*: )?(?:ERROR|Warning): (.*)$/;
const PLACE_IN_TEXT = /(_\w+\/\d+_[\w.]+):(\d+)/;
export const MISSING_FILE = /Can not open file `(.*)` for|Can't open include file `(.*)'/;

const PARTIAL_SUPPORT =
  "If this is valid SystemVerilog, it is a part that this version of Yosys does not read.";
/** Valid code at which Yosys may stop, and what to write instead. */
const UNREAD: readonly (readonly [RegExp, string])[] = [
  [
    /\b(?:assert|assume|cover|property)\b/,
    "Yosys reads few assertions. Put this one under `ifndef SYNTHESIS.",
  ],
  [/\breturn\b/, "Yosys reads a return only as a function's last statement. Assign to the function's name."],
  [/\binside\b/, "Yosys does not read inside. Compare with each value."],
  [/\]\s*\[[^\]]*:[^\]]*\]\s*\w/, "Older versions of Yosys read one packed dimension. Use one wide vector."],
  [
    /\boutput\b[^;]*,\s*\w+\s*=/,
    "Yosys needs its own output keyword on each port that has an initial value.",
  ],
];

/** Yosys often gives no line, or line 0. Then the place is found from the names in its message. */
export function toFinding(diagnostic: string, severity: Finding["severity"], stage: Stage): Finding {
  const [, prefixFile, prefixLine, text = diagnostic] = DIAGNOSTIC.exec(diagnostic) ?? [];
  const [, file = prefixFile, line = prefixLine] = (prefixFile ? null : PLACE_IN_TEXT.exec(text)) ?? [];

  const [, module, instance = ""] =
    /^Module `\\?(.*?)' referenced in .* in cell `\\?(.*?)' is not part/.exec(text) ?? [];
  if (module !== undefined) {
    if (text.includes(HARNESS))
      return { severity, message: `The sources have no top module named ${module}.` };
    const message = `The module ${module} of the instance ${instance} is not in the sources.`;
    const place = stage.search(
      new RegExp(`\\b${literally(module)}\\b[^;]*?\\b${literally(lastName(instance))}\\b`),
    );
    return { severity, rule: "missing-module", message, ...place };
  }
  const latch = /^Latch inferred for signal `([^\s']+)/.exec(text)?.[1];
  if (latch !== undefined) {
    const assignment = new RegExp(`\\b${literally(lastName(latch))}\\s*(?:\\[[^;=]*)?<?=(?!=)`);
    return {
      severity,
      rule: "latch",
      message: latchMessage(lastName(latch)),
      ...stage.search(assignment, file),
    };
  }
  const parameter = /^Can't find object for defparam `\\?(.*)`/.exec(text)?.[1];
  if (parameter !== undefined && stage.locate(file).file === undefined) {
    return { severity, message: `The top module has no parameter named ${parameter}.` };
  }
  if (
    file !== undefined &&
    stage.locate(file, line).line &&
    /^syntax error|^SystemVerilog interface/.test(text)
  ) {
    const code = stage.restore(stage.lineOf(file, Number(line))).trim();
    const advice = UNREAD.find(([pattern]) => pattern.test(code))?.[1] ?? PARTIAL_SUPPORT;
    return {
      severity,
      message: text,
      detail: `${code.slice(0, 200)}\n${advice}`,
      ...stage.locate(file, line),
    };
  }
  const message = stage.restore(text).replace(/`(?:\$abstract)?\\*/g, "'");
  const missing = MISSING_FILE.exec(text)?.slice(1).find(Boolean);
  const named = missing === undefined ? {} : stage.search(new RegExp(`"${literally(missing)}"`), file);
  return { severity, message, ...named, ...stage.locate(file, line) };
}

function lastName(hierarchical: string): string {
  return hierarchical.replace(/^.*[.\\]|\[\d+\]$/g, "");
}
