/** The `X_TO_Y` functions. Times and dates convert to and from numbers as seconds. */
import type { Span } from "../diagnostic.js";
import { isOf, TIMES, WHOLE, type Elementary, type Type } from "../model/types.js";
import { asNumber, cast, typed, wrapped, type Code } from "./code.js";
import type { Unit } from "./unit.js";

/** The result has yet to be narrowed to its type. */
export function convert(value: Code, from: Type, to: Type, span: Span, unit: Unit): Code {
  if (from.kind !== "elementary" || to.kind !== "elementary" || from.family === to.family) return value;
  if (to.family === "string") return typed(toText(value.text, from, span, unit), to);
  if (from.family === "string") return fromText(value.text, to, span, unit);
  if (to.family === "bool") return wrapped(`${value.text} != 0`, "other");
  if (from.family === "dt" && isOf(to, "date", "tod")) return typed(`${to.family}Of(${value.text})`, to);
  if (isOf(from, ...TIMES))
    return wrapped(`${isOf(to, "real") ? "secondsOf" : "wholeSecondsOf"}(${value.text})`, "double");
  const number = from.family === "bool" ? wrapped(`${value.text} ? 1 : 0`, "int") : value;
  if (isOf(to, ...TIMES)) return asTime(`timeOfSeconds(${asNumber(number)}, ${unit.site(span)})`, to);
  if (from.family !== "real" || !isOf(to, ...WHOLE)) return number;
  const rounded = `roundToEven(${to.family === "signed" ? value.text : `Math.max(0, ${value.text})`}, ${unit.site(span)})`;
  return to.width === 64 ? cast(wrapped(rounded, "double"), "long") : wrapped(rounded, "int");
}

function asTime(nanoseconds: string, to: Type): Code {
  return typed(isOf(to, "date", "dt") ? `BigInt(${nanoseconds})` : nanoseconds, to);
}

function toText(text: string, { family }: Elementary, span: Span, unit: Unit): string {
  switch (family) {
    case "bool":
      return `(${text} ? "TRUE" : "FALSE")`;
    case "bits":
      return `("16#" + ${text}.toString(16))`;
    case "real":
      return `formatReal(${text}, 10)`;
    case "time":
    case "tod":
      return `${family}ToText(${text})`;
    case "date":
    case "dt":
      return unit.byDialect(
        span,
        "calendar",
        `${family}ToText(${text})`,
        `withDayOnTarget(${family}ToText(${text}))`,
      );
    default:
      return `String(${text})`;
  }
}

function fromText(text: string, to: Elementary, span: Span, unit: Unit): Code {
  if (to.family === "bool") return wrapped(`/^(?:1|TRUE)$/i.test(${text})`, "other");
  if (to.family === "real") return wrapped(`textToReal(${text})`, "double");
  if (!isOf(to, ...TIMES)) return wrapped(`textToInteger(${text})`, "long");
  const [exact, onTarget] = [`textToTime(${text})`, `textToTimeOnTarget(${text})`];
  return typed(
    `${isOf(to, "date", "dt") ? "" : "Number"}(${unit.byDialect(span, "reading", exact, onTarget)})`,
    to,
  );
}
