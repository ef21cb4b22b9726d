import type { Finding } from "../../plan/adapter.js";
import type { Stage } from "../rtl/stage.js";
import { HARNESS } from "../rtl/staged-design.js";
import { latchMessage } from "./structure.js";

const DIAGNOSTIC = /^(?:([^:]+):(\d+)[\d.-]*: )?(?:ERROR|Warning): (.*)$/;
const PLACE_IN_TEXT = /(_\w+\/\d+_[\w.]+):(\d+)/;
export const MISSING_FILE = /Can not open file `(.*)` for|Can't open include file `(.*)'/;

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
  const message = stage.restore(text).replace(/`(?:\$abstract)?\\*/g, "'");
  const missing = MISSING_FILE.exec(text)?.slice(1).find(Boolean);
  const named = missing === undefined ? {} : stage.search(new RegExp(`"${literally(missing)}"`), file);
  return { severity, message, ...named, ...stage.locate(file, line) };
}

function lastName(hierarchical: string): string {
  return hierarchical.replace(/^.*[.\\]|\[\d+\]$/g, "");
}

function literally(text: string): string {
  return text.replace(/\W/g, "\\$&");
}
