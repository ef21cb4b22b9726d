import type { StagedDesign } from "../rtl/staged-design.js";
import { applyEdits, blank, type Edit, withoutComments, withoutStrings } from "../rtl/verilog-text.js";
import { findPackages, spellOutImports } from "./imports.js";

const FUNCTION = /\bfunction\b([^;(]*)[^]*?\bendfunction\b/g;
const LAST_RETURN = /\breturn\b(?<=(?:;|\bend|\bendcase)\s*return)(?=[^;]+;\s*endfunction$)/;
/** The label after a function, and the message of an assertion. Neither builds anything. */
const UNREAD = /\bend(?:function|task)(\s*:\s*\w+)|\bassert\s*\([^;]*?\)\s*(\belse\s*\$\w+[^;]*);/dg;

/**
 * Rewrites, in the stage's copies, everyday SystemVerilog that Yosys cannot read. Every line stays
 * where it is. The simulator gets the code as it was written, so the replay checks the rewriting too.
 */
export function toYosysDialect(design: StagedDesign): StagedDesign {
  if (!design.isSystemVerilog) return design;
  const { stage } = design;
  const packages = findPackages(withoutStrings(stage.code.join("\n")));
  for (const file of design.files) {
    stage.rewrite(file, (text) => {
      const code = withoutStrings(withoutComments(text));
      return applyEdits(text, [
        ...spellOutImports(code, packages),
        ...assignResults(code),
        ...dropUnread(code),
      ]);
    });
  }
  return design;
}

/** A `return` that is a function's last statement is the same as an assignment to its name. */
function assignResults(code: string): Edit[] {
  return [...code.matchAll(FUNCTION)].flatMap(({ 0: whole, 1: header = "", index }) => {
    const name = /([\w$]+)\s*$/.exec(header)?.[1];
    const at = whole.search(LAST_RETURN);
    return name === undefined || at < 0
      ? []
      : { start: index + at, length: "return".length, text: `${name} =` };
  });
}

function dropUnread(code: string): Edit[] {
  return [...code.matchAll(UNREAD)].map(({ indices }) => {
    const [start, end] = indices?.[1] ?? indices?.[2] ?? [0, 0];
    return { start, length: end - start, text: blank(code.slice(start, end)) };
  });
}
