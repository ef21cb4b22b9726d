import type { Port } from "../../waveform/index.js";
import { literally } from "../rtl/verilog-text.js";

const PLAIN =
  /^\s*(?:(?:var|wire|reg|logic|bit|tri)\s+|(?:wire|reg|logic|bit)(?=\[))*(?:((?:un)?signed)\b\s*)?(?:\[([^\]:]*):([^\]:]*)\]\s*)?(?:[\w$]+\s*(?:=[^,]*)?,\s*)*$/;

/** Verilator's header gives a port's highest and lowest index, but neither their order nor a sign. A plain declaration does. */
export function declaredShape(
  name: string,
  [high, low]: readonly [number, number],
  moduleCode: string,
): Pick<Port, "isSigned" | "indices"> {
  const mention = new RegExp(String.raw`(?<![\w$])${literally(name)}(?![\w$])`);
  const [declaration, ...others] = moduleCode
    .split(/\b(?:input|output|inout)\b/)
    .slice(1)
    .map((part) => part.split(";", 1)[0] ?? "")
    .flatMap((part) => (mention.test(part) ? [PLAIN.exec(part.slice(0, part.search(mention)))] : []));
  if (!declaration || others.length > 0) return {};
  const [, sign, left, right = "0"] = declaration;
  // In the old style, a second declaration may add the sign.
  const isSigned =
    sign === "signed" ||
    new RegExp(String.raw`;\s*(?:(?:reg|wire|logic)\s+signed|integer)\b[^;=]*${mention.source}`).test(
      moduleCode,
    );
  const indices =
    Number(right) === low
      ? ([high, low] as const)
      : Number(left) === low
        ? ([low, high] as const)
        : undefined;
  return { isSigned, indices };
}
