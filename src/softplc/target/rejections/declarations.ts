/** The forms of types, variable blocks and initial values. */
import type { Design } from "../../compile.js";
import type { Reporter } from "../../diagnostic.js";
import type {
  Initializer,
  PouDeclaration,
  Range,
  Section,
  TypeDeclaration,
  TypeSyntax,
  VariableBlock,
  VariableDeclaration,
} from "../../syntax/ast.js";
import type { Texts } from "../../syntax/texts.js";
import { T } from "../../syntax/tokens.js";
import { globalBlocks } from "../../syntax/walk.js";
import { isDecimal, isLiteral } from "./literal-forms.js";

type Owner = PouDeclaration["kind"] | "configuration";

interface Context {
  readonly reporter: Reporter;
  readonly texts: Texts;
  readonly types: ReadonlyMap<string, TypeDeclaration>;
  /** Of every enumeration. */
  readonly values: ReadonlySet<string>;
}

const QUALIFIERS: Readonly<Record<Section, readonly string[]>> = {
  local: ["CONSTANT", "RETAIN", "NON_RETAIN"],
  input: ["RETAIN", "NON_RETAIN"],
  output: ["RETAIN", "NON_RETAIN"],
  global: ["CONSTANT", "RETAIN"],
  external: ["CONSTANT"],
  inOut: [],
  temp: [],
};

export function rejectDeclarations({ units, configuration, texts }: Design, reporter: Reporter): void {
  const types = new Map(
    units.flatMap((each) => (each.kind === "type" ? [[each.name.key, each] as const] : [])),
  );
  const values = new Set(
    [...types.values()].flatMap(({ type }) =>
      type.kind === "enum" ? type.values.map(({ name }) => name.key) : [],
    ),
  );
  const context = { reporter, texts, types, values };
  for (const declaration of units) {
    if (declaration.kind === "type") rejectTypeDeclaration(declaration, context);
    else rejectPou(declaration, context);
  }
  for (const block of globalBlocks(configuration)) rejectBlock(block, "configuration", context);
}

function rejectTypeDeclaration({ span, type, initial }: TypeDeclaration, context: Context): void {
  const { reporter, texts, types } = context;
  const last = texts.tokensOf(span).at(-1);
  if (last?.tokenType !== T.Semicolon)
    reporter.reject(
      { ...span, line: last?.startLine ?? span.line, column: last?.startColumn ?? 1 },
      "a type with no `;` at its end",
      "Add one.",
    );
  const base = type.kind === "named" ? types.get(type.name.key)?.type.kind : undefined;
  if (base === "struct" || base === "enum")
    reporter.reject(type.span, "a second name for a structure or an enumeration", "Use the first name.");
  if (type.kind === "struct") {
    for (const field of type.fields) {
      if (field.names.length !== 1 || field.address)
        reporter.reject(
          field.span,
          "several members in one declaration, or one with an address",
          "Give each member a line of its own.",
        );
      rejectVariable(field, context);
    }
  } else if (type.kind !== "enum") rejectType(type, context);
  if (initial) rejectInitial(initial, context);
}

function rejectPou({ kind, name, result, blocks, body, chart }: PouDeclaration, context: Context): void {
  const { reporter } = context;
  if (blocks.length === 0) reporter.reject(name.span, `a ${kind} with no variables`, "Declare one.");
  if (body.length + chart.length === 0)
    reporter.reject(name.span, `a ${kind} with no statements`, "Add one, such as `RETURN;`.");
  if (kind === "function" && (result?.kind !== "named" || result.range))
    reporter.reject(result?.span ?? name.span, "a function whose result has no named type", "Give it one.");
  for (const block of blocks) rejectBlock(block, kind, context);
}

function rejectBlock(
  { span, section, qualifiers, declarations }: VariableBlock,
  owner: Owner,
  context: Context,
): void {
  const { reporter } = context;
  if (declarations.length === 0) reporter.reject(span, "an empty block of variables", "Remove it.");
  if (owner === "function" && (section === "temp" || section === "external"))
    reporter.reject(span, "VAR_TEMP or VAR_EXTERNAL in a function", "Use VAR, or pass the value in.");
  const allowed = owner === "function" && section === "local" ? ["CONSTANT"] : QUALIFIERS[section];
  for (const [index, { key, span: place }] of qualifiers.entries())
    if (index > 0 || !allowed.includes(key))
      reporter.reject(place, `${key} on this block of variables`, "Leave it out.");
  const mayLocate = owner === "configuration" || (owner === "program" && section === "local");
  const odd =
    owner === "program"
      ? declarations.find(({ address }) => !address !== !declarations[0]?.address)
      : undefined;
  if (odd && mayLocate)
    reporter.reject(
      odd.span,
      "located and plain variables in one VAR block",
      "Give the located ones a block of their own.",
    );
  for (const declaration of declarations) {
    const { names, address, edge, initial } = declaration;
    if (address && !mayLocate)
      reporter.reject(
        address.span,
        "an address here",
        "Locate variables in a program's VAR, or in VAR_GLOBAL.",
      );
    if (address && owner === "configuration" && names.length === 0)
      reporter.reject(address.span, "a located global with no name", "Name it.");
    if (edge) reporter.reject(edge.span, edge.key, "Use R_TRIG or F_TRIG.");
    if (initial && ["temp", "inOut", "external"].includes(section))
      reporter.reject(initial.span, "an initial value in this block of variables", "Assign it in the body.");
    if (section === "external" && names.length > 1)
      reporter.reject(
        declaration.span,
        "several externals in one declaration",
        "Give each a line of its own.",
      );
    rejectVariable(declaration, context);
  }
}

function rejectVariable({ type, initial }: VariableDeclaration, context: Context): void {
  rejectType(type, context);
  if (initial) rejectInitial(initial, context);
}

function rejectType(type: TypeSyntax, context: Context): void {
  const { reporter } = context;
  if (type.kind === "enum" || type.kind === "struct")
    return reporter.reject(type.span, "an enumeration or a structure with no name", "Declare it under TYPE.");
  for (const range of type.kind === "array" ? type.ranges : type.range ? [type.range] : [])
    rejectBounds(range, reporter);
  if (type.kind === "array" && (type.element.kind !== "named" || type.element.range))
    reporter.reject(
      type.element.span,
      "an array of a type with no name",
      "Declare that type under TYPE, or give the array more dimensions.",
    );
}

function rejectBounds({ low, high = low }: Range, reporter: Reporter): void {
  const odd = [low, high].find((end) => !isDecimal(end));
  if (odd) reporter.reject(odd.span, "a bound that is not a decimal number", "Write the number out.");
}

function rejectInitial(initial: Initializer, context: Context): void {
  const { reporter, values, texts } = context;
  if (initial.kind === "fields") for (const { value } of initial.fields) rejectInitial(value, context);
  else if (initial.kind === "elements") {
    for (const { count, value } of initial.runs) {
      if (count && !isDecimal(count)) reporter.reject(count.span, "a count that is not a decimal number");
      if (value) rejectInitial(value, context);
    }
  } else if (
    !(initial.kind === "name" ? values.has(initial.name.key) : isLiteral(initial)) ||
    texts.isBracketed(initial.span)
  )
    reporter.reject(initial.span, "an initial value that is not a plain literal", "Write the value out.");
}
