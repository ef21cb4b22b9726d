/**
 * A `glob` names files: they are found at run time and their content is an input.
 * A `path` is only a name. A `file` is an output whose bytes Trellis has hashed.
 * A `scalar` is a string, a number or a boolean.
 */
export const SIMPLE_TYPES = [
  "string",
  "number",
  "bool",
  "duration",
  "glob",
  "path",
  "file",
  "secret",
  "scalar",
] as const;

export type SimpleTypeName = (typeof SIMPLE_TYPES)[number];

export type Type =
  | { readonly kind: SimpleTypeName }
  | { readonly kind: "none" }
  /** Fits everywhere: the element of `[]`, or a value whose mistake is already reported. */
  | { readonly kind: "unknown" }
  | { readonly kind: "choice"; readonly options: readonly string[] }
  | { readonly kind: "list" | "map" | "optional"; readonly of: Type }
  | { readonly kind: "record"; readonly fields: Readonly<Record<string, Type>> };

export const types = {
  string: { kind: "string" },
  number: { kind: "number" },
  bool: { kind: "bool" },
  duration: { kind: "duration" },
  glob: { kind: "glob" },
  path: { kind: "path" },
  file: { kind: "file" },
  secret: { kind: "secret" },
  scalar: { kind: "scalar" },
  none: { kind: "none" },
  unknown: { kind: "unknown" },
  choice: (...options: string[]): Type => ({ kind: "choice", options }),
  list: (of: Type): Type => ({ kind: "list", of }),
  map: (of: Type): Type => ({ kind: "map", of }),
  optional: (of: Type): Type => (of.kind === "optional" ? of : { kind: "optional", of }),
  record: (fields: Readonly<Record<string, Type>>): Type => ({ kind: "record", fields }),
} as const;

/** The type as an author writes it. */
export function typeName(type: Type): string {
  switch (type.kind) {
    case "choice":
      return type.options.map((option) => JSON.stringify(option)).join(" | ");
    case "list":
    case "map":
      return type.of.kind === "unknown" ? type.kind : `${type.kind}<${typeName(type.of)}>`;
    case "optional":
      return `${typeName(type.of)}?`;
    case "record": {
      const fields = Object.entries(type.fields).map(([name, field]) => `${name}: ${typeName(field)}`);
      return fields.length === 0 ? "{}" : `{ ${fields.join(", ")} }`;
    }
    default:
      return type.kind;
  }
}
