import type { ParameterOperation, Word } from "unbash";
import { fits, isKnown, UNKNOWN } from "../text.js";

/** What `${name%.js}` and its like make of a variable's values. */
export function operate(
  values: readonly string[],
  operation: ParameterOperation | undefined,
  expand: (word: Word | undefined) => string,
): readonly string[] {
  if (!operation) return values;
  switch (operation.type) {
    case "Default": {
      const fallback = expand(operation.operand);
      if (operation.operator.endsWith("+")) return [UNKNOWN];
      return values.join("") === "" && /^:[-=]$/.test(operation.operator) ? [fallback] : values;
    }
    case "Remove": {
      const pattern = expand(operation.operand);
      return values.map((value) =>
        isPlain(value, pattern) ? removed(value, pattern, operation.operator) : UNKNOWN,
      );
    }
    case "Replace": {
      const [pattern, replacement] = [expand(operation.pattern), expand(operation.replacement)];
      const { operator } = operation;
      return values.map((value) => {
        if (!isPlain(value, pattern) || /^$|\*/.test(pattern) || replacement.length > 1000) return UNKNOWN;
        if (operator === "/") return value.replace(pattern, () => replacement);
        return operator === "//" ? value.replaceAll(pattern, () => replacement) : UNKNOWN;
      });
    }
    case "Slice":
      expand(operation.offset);
      expand(operation.length);
      return [UNKNOWN];
    case "CaseModification":
    case "Transform":
      expand(operation.operand);
      return [UNKNOWN];
    case "Names":
    case "Unknown":
      return [UNKNOWN];
  }
}

function isPlain(value: string, pattern: string): boolean {
  return value.length <= 1000 && isKnown(value + pattern) && !/[?[(]/.test(pattern);
}

function removed(value: string, pattern: string, operator: "#" | "##" | "%" | "%%"): string {
  for (let step = 0; step <= value.length; step++) {
    const length = operator.length === 1 ? step : value.length - step;
    const cut = operator.startsWith("#") ? length : value.length - length;
    const [start, end] = [value.slice(0, cut), value.slice(cut)];
    if (operator.startsWith("#") ? fits(pattern, start) : fits(pattern, end))
      return operator.startsWith("#") ? end : start;
  }
  return value;
}
