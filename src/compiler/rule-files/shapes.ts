import { own } from "../../plan/value.js";
import { closest, listed, suggest } from "../diagnostics/suggest.js";
import type { Span } from "../source.js";
import type { Datum, Located, Problems } from "./datum.js";

/** Reads the value of the key `name`, or reports why it cannot. */
export type Shape<T> = (datum: Datum, name: string, problems: Problems) => T | undefined;

type Shapes = Readonly<Record<string, Shape<unknown>>>;
type ValueOf<S> = S extends Shape<infer T> ? Located<T> : never;
export type Table<S extends Shapes, Required extends keyof S = never> = {
  readonly [Key in keyof S]?: ValueOf<S[Key]>;
} & { readonly [Key in Required]: ValueOf<S[Key]> };

const MAX_SHOWN = 40;

function mismatch(
  datum: Datum,
  name: string,
  expected: string,
  problems: Problems,
  help?: string,
): undefined {
  const found =
    datum.kind === "scalar"
      ? JSON.stringify(datum.text.length > MAX_SHOWN ? `${datum.text.slice(0, MAX_SHOWN)}…` : datum.text)
      : { table: "a table", list: "a list", nothing: "empty" }[datum.kind];
  return problems.error(datum.span, `${name} must be ${expected}, but it is ${found}`, help);
}

function scalar<T>(expected: string, read: (text: string) => T | undefined): Shape<T> {
  return (datum, name, problems) => {
    if (datum.kind !== "scalar") return mismatch(datum, name, expected, problems);
    // An escape can give what no file or command can hold.
    if (/[\0\ufffd\p{Surrogate}]/u.test(datum.text))
      return problems.error(datum.span, `${name} holds a character that is not text`);
    return read(datum.text) ?? mismatch(datum, name, expected, problems);
  };
}

/** Text that may be empty. */
export const prose = scalar("text", (written) => written.trim());
/** Text whose outer spaces count. */
export const exact = scalar("some text", (written) => (written.trim() === "" ? undefined : written));
export const text = scalar("some text", (written) => written.trim() || undefined);
export const number = scalar("a number", (written) =>
  /^[-+]?\d{1,15}(?:\.\d+)?$/.test(written) ? Number(written) : undefined,
);
export const count = scalar("a whole number from 1", (written) =>
  /^0*[1-9]\d{0,8}$/.test(written) ? Number(written) : undefined,
);
export const flag = scalar("`true` or `false`", (written) =>
  own({ true: true, yes: true, on: true, false: false, no: false, off: false }, written.toLowerCase()),
);

export function choice<const Word extends string>(...words: readonly Word[]): Shape<Word> {
  return (datum, name, problems) => {
    const written = datum.kind === "scalar" ? datum.text.trim().toLowerCase() : "";
    const help = closest(written, words) === undefined ? undefined : suggest(written, words);
    return (
      words.find((word) => word === written) ?? mismatch(datum, name, listed(words, "or"), problems, help)
    );
  };
}

/** One text stands for a list of it alone. Items with a mistake are left out. */
export function list<T>(item: Shape<T>): Shape<readonly Located<T>[]> {
  return (datum, name, problems) => {
    if (datum.kind === "table")
      return mismatch(
        datum,
        name,
        "a list",
        problems,
        "Start each entry with `- ` in YAML, or with `[[name]]` in TOML.",
      );
    return (datum.kind === "list" ? datum.items : [datum]).flatMap((each) => {
      const value = each.kind === "nothing" ? undefined : item(each, `An entry of ${name}`, problems);
      return value === undefined ? [] : [{ value, span: each.span }];
    });
  };
}

/** Any value, to be read later. */
export const anything: Shape<Datum> = (datum) => datum;

/** Gives nothing where a required key is missing or wrong. A key with no value counts as missing. */
export function table<S extends Shapes, const Required extends keyof S & string = never>(
  shapes: S,
  required: readonly Required[] = [],
): Shape<Table<S, Required>> {
  const known = Object.keys(shapes);
  return (datum, name, problems) => {
    if (datum.kind !== "table") return mismatch(datum, name, `a table of ${listed(known)}`, problems);
    const values: Record<string, Located<unknown>> = {};
    const seen = new Map<string, Span>();
    const stated = new Set<string | undefined>();
    for (const { key, value: written } of datum.fields) {
      const word = key.value.trim().toLowerCase();
      const [shape, first] = [own(shapes, word), seen.get(word)];
      seen.set(word, key.span);
      if (first) problems.repeated(`The key \`${key.value}\``, key.span, first);
      else if (!shape) {
        stated.add(closest(word, known));
        if (word !== "$schema")
          problems.error(key.span, `${name} has no key \`${key.value}\``, suggest(word, known));
      } else if (written.kind !== "nothing") {
        stated.add(word);
        const value = shape(written, `\`${word}\``, problems);
        if (value !== undefined) values[word] = { value, span: written.span };
      }
    }
    const absent = required.filter((key) => !stated.has(key));
    if (absent.length > 0) problems.error(datum.span, `${name} needs ${listed(absent)}`);
    return required.every((key) => key in values) ? (values as Table<S, Required>) : undefined;
  };
}

export function valuesOf<T>(written: Located<readonly Located<T>[]> | undefined): T[] {
  return written?.value.map(({ value }) => value) ?? [];
}
