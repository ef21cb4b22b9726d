/** A stored number as the text that a person would have typed. */
import type { Field } from "../rows.js";
import type { Format } from "./formats.js";

export type Content = Pick<Field, "text" | "kind" | "doubt" | "shown">;

/** All that a spreadsheet keeps of what is typed. Further digits are the noise of binary fractions. */
const DIGITS = 15;
const DAY_MS = 86_400_000;
const EPOCHS = { 1900: Date.UTC(1899, 11, 30), 1904: Date.UTC(1904, 0, 1) };
const PLAIN = new Intl.NumberFormat("en-US", { useGrouping: false, maximumSignificantDigits: DIGITS });

export type DateSystem = keyof typeof EPOCHS;

export function numberContent(value: number, format: Format, dates: DateSystem): Content {
  const text = spell(value);
  switch (format.kind) {
    case "number": {
      const padded = text.includes("E")
        ? text
        : text.replace(/\d+/, (whole) => whole.padStart(format.digits, "0"));
      const [whole, fraction = ""] = padded.split(".");
      const framed = (number: string): string => `${format.before}${number}${format.after}`.trim();
      const isShort = !text.includes("E") && fraction.length < format.places;
      const shown = isShort ? { shown: framed(`${whole}.${fraction.padEnd(format.places, "0")}`) } : {};
      return { text: framed(padded), kind: "number", ...shown };
    }
    case "percent": {
      const doubt = `This cell shows ${spell(value * 100)}% and holds ${text}. Format it as a number, and write the one that is meant.`;
      return { text, doubt };
    }
    case "scaled":
      return {
        text,
        doubt: `This cell holds ${text}, and its format drops thousands. Format it as a number.`,
      };
    default: {
      // Excel takes 1900 for a leap year, so its days before March are one off.
      const days = dates === 1900 && value >= 1 && value < 60 ? value + 1 : value;
      const moment = new Date(EPOCHS[dates] + Math.round(days * DAY_MS));
      if (value < 0 || !(moment.getUTCFullYear() <= 9999))
        return { text, doubt: `This cell holds ${text}, and is formatted as a date. Format it as a number.` };
      const [day = "", clock = ""] = moment.toISOString().split("T");
      return dateContent(format.kind === "time" && value < 1 ? "" : day, clock, format);
    }
  }
}

/** Each part is as in ISO 8601, or empty. */
export function dateContent(day: string, isoClock: string, { kind }: Format): Content {
  const clock = isoClock.replace(/(?:\.0+)?Z?$/, "");
  const isDayAlone = kind === "date" && day !== "" && clock === "00:00:00";
  return { text: [day, isDayAlone ? "" : clock].filter((part) => part !== "").join("-"), kind: "date" };
}

/** A longer whole number has lost digits. With an exponent, only a signal that holds fractions takes it. */
function spell(value: number): string {
  if (Math.abs(value) >= 10 ** DIGITS || (value !== 0 && Math.abs(value) < 10 ** -DIGITS))
    return value.toExponential(DIGITS - 1).replace(/\.?0*e/, "E");
  return Number.isInteger(value) ? String(value) : PLAIN.format(value);
}
