import { LEVELS } from "../../plan/plan.js";
import { SIMPLE_TYPES, typeName, types, type Type } from "../../plan/type.js";
import { own } from "../../plan/value.js";
import type { Reporter } from "../diagnostics/reporter.js";
import { plainText, type TypeSyntax } from "../syntax/ast.js";

export const NAMED_TYPES: Readonly<Record<string, Type>> = {
  ...Object.fromEntries(SIMPLE_TYPES.map((kind) => [kind, types[kind]])),
  int: types.number,
  boolean: types.bool,
  profile: types.choice(...LEVELS),
};

/** The type that an author wrote. A secret cannot be part of a larger value, which would be stored. */
export function resolveType(syntax: TypeSyntax, reporter: Reporter, outermost = true): Type {
  const inner = (part: TypeSyntax): Type => resolveType(part, reporter, false);
  const refuse = (problem: string, help: string): Type => {
    reporter.report("bad-value", syntax.span, { problem, help });
    return types.unknown;
  };
  switch (syntax.kind) {
    case "optional":
      return types.optional(inner(syntax.of));
    case "record":
      return types.record(
        Object.fromEntries(syntax.fields.map(({ name, value }) => [name.text, inner(value)])),
      );
    case "choice": {
      const options = syntax.options.flatMap((option) => plainText(option) ?? []);
      if (options.length === syntax.options.length) return { kind: "choice", options };
      return refuse("A type cannot hold `${ }`", "Write each choice out.");
    }
    case "named": {
      const { text: name, span } = syntax.name;
      if (name === "list" || name === "map") {
        if (syntax.argument) return types[name](inner(syntax.argument));
        return refuse(`\`${name}\` needs the type of its elements`, `Write it as \`${name}<string>\`.`);
      }
      const type = own(NAMED_TYPES, name);
      if (!type)
        reporter.report("unknown-name", span, {
          what: "type",
          name,
          known: [...SIMPLE_TYPES, "list", "map"],
        });
      else if (syntax.argument) return refuse(`\`${name}\` takes no \`< >\``, "Only `list` and `map` do.");
      else if (type.kind === "secret" && !outermost) {
        return refuse("A secret cannot be part of another type", "Give it a param of its own.");
      }
      return type ?? types.unknown;
    }
  }
}

export function isText(type: Type): boolean {
  return ["string", "glob", "path", "file", "choice", "secret"].includes(type.kind);
}

export function isAssignable(from: Type, to: Type): boolean {
  if (from.kind === "unknown" || to.kind === "unknown") return true;
  switch (to.kind) {
    case "optional":
      return from.kind === "none" || isAssignable(from.kind === "optional" ? from.of : from, to.of);
    case "string":
    case "secret":
      return isText(from);
    case "glob":
    case "path":
    case "file":
      return isText(from) && from.kind !== "secret";
    case "scalar":
      return isText(from) || ["number", "bool", "scalar"].includes(from.kind);
    case "choice":
      return from.kind === "choice" && from.options.every((option) => to.options.includes(option));
    case "list":
      return from.kind === "list" && isAssignable(from.of, to.of);
    case "map":
      if (from.kind === "record")
        return Object.values(from.fields).every((field) => isAssignable(field, to.of));
      return from.kind === "map" && isAssignable(from.of, to.of);
    case "record":
      return (
        from.kind === "record" &&
        Object.keys(from.fields).every((name) => own(to.fields, name)) &&
        Object.entries(to.fields).every(([name, field]) =>
          isAssignable(own(from.fields, name) ?? types.none, field),
        )
      );
    default:
      return from.kind === to.kind;
  }
}

/** The type that holds values of both, if there is one. */
export function commonType(a: Type, b: Type): Type | undefined {
  if (a.kind === "unknown" || b.kind === "unknown") return a.kind === "unknown" ? b : a;
  if (a.kind === "none" || b.kind === "none")
    return a.kind === b.kind ? a : types.optional(a.kind === "none" ? b : a);
  if (a.kind === "list" && b.kind === "list") {
    const element = commonType(a.of, b.of);
    return element && types.list(element);
  }
  if (isText(a) && isText(b) && typeName(a) !== typeName(b)) return types.string;
  return isAssignable(b, a) ? a : isAssignable(a, b) ? b : undefined;
}

/** The type of a value that is not `none`. */
export function required(type: Type): Type {
  return type.kind === "optional" ? type.of : type;
}

/** For a sentence: "a string", "a `list<glob>`". */
export function describeType(type: Type): string {
  if (type.kind === "none") return "`none`";
  if (type.kind === "choice") return `one of ${type.options.map((option) => `\`${option}\``).join(", ")}`;
  if (type.kind === "record") return "a record";
  return /^\w+$/.test(typeName(type)) ? `a ${typeName(type)}` : `a \`${typeName(type)}\``;
}

/** Advice for the usual slips. */
export function conversionHelp(from: Type, to: Type): string | undefined {
  const wanted = required(to);
  if (wanted.kind === "list" && from.kind !== "list" && isAssignable(from, wanted.of))
    return "Put it in `[ ]`.";
  if (wanted.kind === "duration") return "Write it with a unit and no quotes, as in `30s` or `5min`.";
  if (wanted.kind === "bool")
    return "Write `true` or `false`, or compare with `==`: nothing else counts as true.";
  if (wanted.kind === "map" || (wanted.kind === "record" && from.kind !== "record"))
    return "Write it as `{ name = value }`.";
  if (wanted.kind === "number" && isText(from)) return "Write the number without quotes.";
  if (isText(wanted) && ["number", "bool", "duration"].includes(from.kind))
    return 'Put it in quotes: "text" or "${value}".';
  return undefined;
}
