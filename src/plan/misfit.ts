import { typeName, type Type } from "./type.js";
import { isList, isRecord, own, type Value } from "./value.js";

/** Says where data from outside is not of a type. It quotes no value, since one may be a secret. */
export function misfit(value: Value | undefined, type: Type, place: string): string | undefined {
  if (type.kind === "optional") return (value ?? null) === null ? undefined : misfit(value, type.of, place);
  if (value === undefined) return `\`${place}\` is missing`;
  if (!hasKind(value, type)) return `\`${place}\` must be ${wanted(type)}, and is ${found(value, type)}`;
  const inside = (name: string): string => (place === "" ? name : `${place}.${name}`);
  if (type.kind === "list" && isList(value))
    return first(value.entries(), ([index, item]) => misfit(item, type.of, `${place}[${index}]`));
  if (type.kind === "map" && isRecord(value))
    return first(Object.entries(value), ([name, item]) => misfit(item, type.of, inside(name)));
  if (type.kind !== "record" || !isRecord(value)) return undefined;
  const stray = Object.keys(value).find((name) => !Object.hasOwn(type.fields, name));
  if (stray === undefined)
    return first(Object.entries(type.fields), ([name, field]) =>
      misfit(own(value, name), field, inside(name)),
    );
  return `\`${inside(stray)}\` is unknown (known: ${Object.keys(type.fields).join(", ") || "none"})`;
}

function hasKind(value: Value, type: Type): boolean {
  switch (type.kind) {
    case "unknown":
      return true;
    case "none":
      return value === null;
    case "number":
      return Number.isFinite(value);
    case "bool":
      return typeof value === "boolean";
    case "scalar":
      return typeof value !== "object";
    case "choice":
      return type.options.some((option) => option === value);
    case "list":
      return isList(value);
    case "map":
    case "record":
      return isRecord(value);
    default:
      return typeof value === "string";
  }
}

function wanted(type: Type): string {
  if (type.kind === "choice") return typeName(type);
  return type.kind === "record" || type.kind === "map" ? "an object" : `a ${type.kind}`;
}

function found(value: Value, type: Type): string {
  if (value === null) return "null";
  if (typeof value === "object") return isList(value) ? "a list" : "an object";
  if (typeof value === "number" && !Number.isFinite(value)) return "too large a number";
  return typeof value === "string" && type.kind === "choice" ? "another string" : `a ${typeof value}`;
}

function first<T>(items: Iterable<T>, problemOf: (item: T) => string | undefined): string | undefined {
  for (const item of items) {
    const problem = problemOf(item);
    if (problem !== undefined) return problem;
  }
  return undefined;
}
