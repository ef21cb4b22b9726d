import { posix } from "node:path";
import type { RtlUnit } from "./rtl-units.js";
import type { Tree } from "./tree.js";

const GOOD = /\b(?:pass(?:ed)?|ok|success(?:ful(?:ly)?)?)\b/i;
const BAD = /\b(?:fail(?:ed|ure|s)?|errors?|wrong|mismatch|not)\b/i;
const OF_THE_WHOLE = /\b(?:all|simulation|tests)\b/i;

/**
 * How a bench tells its result. A bench that may print a success and a failure in one run gives nothing
 * unless the failure is caught too.
 */
export function verdictOf(
  bench: RtlUnit,
  tree: Tree,
): { pass?: string; fail?: string; golden?: string } | undefined {
  const texts = Array.from(
    bench.code.matchAll(/(?:\$display|\$write|\breport)\s*\(?\s*"([^"\n]*)"/gi),
    ([, text = ""]) => text,
  );
  const bad = texts.filter((text) => BAD.test(text));
  const good = texts.filter((text) => GOOD.test(text) && !BAD.test(text));
  const overall = good.findLast((text) => OF_THE_WHOLE.test(text));
  const pass = (overall ?? good.at(-1))
    ?.split(/%\d*\w|\\./)
    .find((part) => GOOD.test(part))
    ?.replace(/^[^\p{L}\d]+|[^\p{L}\d]+$/gu, "");
  const words = new Set(bad.map((text) => BAD.exec(text)?.[0] ?? ""));
  const [word] = words;
  // "0 errors" is printed by a bench that passes.
  const fail = words.size === 1 && !/^(?:errors|not)$/i.test(word ?? "") ? word : undefined;
  const isSafe =
    pass !== undefined && !bad.some((text) => text.includes(pass)) && (overall ?? fail ?? bad.length === 0);
  const waves = tree.named(/\.vcd$/i).filter((file) => posix.dirname(file) === posix.dirname(bench.file));
  const stem = (file: string): string => posix.parse(file).name;
  // A file that the bench writes itself is its last result, and no reference.
  const golden = waves.find(
    (file) => bench.name.includes(stem(file)) && !bench.code.includes(posix.basename(file)),
  );
  return isSafe ? { pass, fail, golden } : undefined;
}
