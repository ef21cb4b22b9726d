/** A value of the language. `null` is `none`; durations, globs and files are strings. */
export type Value = null | boolean | number | string | readonly Value[] | ValueRecord;

export interface ValueRecord {
  readonly [key: string]: Value;
}

export function isList(value: Value | undefined): value is readonly Value[] {
  return Array.isArray(value);
}

export function isRecord(value: Value | undefined): value is ValueRecord {
  return typeof value === "object" && value !== null && !isList(value);
}

export function toRecord(value: Value | undefined): ValueRecord {
  return isRecord(value) ? value : {};
}

/** Looks up a key that a user wrote, so that `constructor` is not found in every record. */
export function own<T>(record: Readonly<Record<string, T>>, key: string): T | undefined {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}

export function mapValues<T, U>(
  record: Readonly<Record<string, T>>,
  convert: (value: T, key: string) => U,
): Record<string, U> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, convert(value, key)]));
}

/** The words that a value gives on a command line: one for each element of a list. */
export function toWords(value: Value): string[] {
  if (isList(value)) return value.flatMap(toWords);
  if (value === null) return [];
  return [isRecord(value) ? JSON.stringify(value) : String(value)];
}

export function toText(value: Value): string {
  return toWords(value).join(" ");
}

/** JSON with sorted keys: equal data gives equal text. */
export function canonicalJson(data: unknown): string {
  return JSON.stringify(data, (_key, value: unknown) =>
    typeof value === "object" && value !== null && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
}
