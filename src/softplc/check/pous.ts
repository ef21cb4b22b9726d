import type { Pou, Variable } from "../model/program.js";
import { isOf, TYPES, type Type } from "../model/types.js";
import type { PouDeclaration, Section } from "../syntax/ast.js";
import { checkChart, declareSteps } from "./chart.js";
import { variableNamed, variableTable, type Scope } from "./scope.js";
import { checkBody } from "./statements.js";
import { checkType, structureOf } from "./types.js";
import { declareBlock } from "./variables.js";

export interface Interface {
  readonly pou: Pou;
  /** That of an instance. */
  readonly type: Type;
  /** To be called once every declaration is known. */
  readonly complete: () => void;
}

const CONTROL: readonly (readonly [key: string, Section])[] = [
  ["EN", "input"],
  ["ENO", "output"],
];

export function checkInterface(declaration: PouDeclaration, isStandard: boolean, outer: Scope): Interface {
  const { kind, name, result, blocks, chart } = declaration;
  const { reporter } = outer;
  const scope = { ...outer, variables: variableTable(reporter), enumerations: [[], ...outer.enumerations] };
  if (result) scope.variables.define(name, () => resultOf(checkType(result, scope), declaration));
  for (const block of blocks) {
    if (block.section === "global")
      reporter.error(
        "declaration",
        block.span,
        "VAR_GLOBAL belongs in the configuration. Write VAR_EXTERNAL here.",
      );
    declareBlock(block.section === "global" ? { ...block, section: "local" } : block, scope);
  }
  declareSteps(chart, scope);
  const control =
    kind === "program"
      ? []
      : CONTROL.map(([key, section]) => controlVariable(key, section, declaration, scope));
  const variables = new Map([
    ...control.map((variable) => [variable.key, variable] as const),
    ...scope.variables.all(),
  ]);
  const pou: Pou = { kind, name: name.text, key: name.key, declaration, isStandard, variables, body: [] };
  const complete = (): void => {
    pou.body = checkBody(declaration.body, scope);
    if (chart.length > 0) pou.chart = checkChart(declaration, scope);
  };
  return { pou, type: structureOf(name.text, variables, name.span, scope, pou), complete };
}

function resultOf(type: Type, { name }: PouDeclaration): Variable {
  return { ...variableNamed(name, "result", type), initial: type.initial };
}

/** Every block and function has EN and ENO, whether or not it declares them. */
function controlVariable(
  key: string,
  section: Section,
  { name: { span } }: PouDeclaration,
  scope: Scope,
): Variable {
  const declared = scope.variables.get(key);
  if (declared && (declared.section !== section || !isOf(declared.type, "bool")))
    scope.reporter.error(
      "declaration",
      declared.span,
      `${key} is every call's own ${section}, a BOOL. Choose another name.`,
    );
  if (declared) return declared;
  const name = { text: key, key, span };
  const implicit: Variable = {
    ...variableNamed(name, section, TYPES.BOOL),
    isImplicit: true,
    initial: { kind: "value", span, value: true },
  };
  scope.variables.define(name, () => implicit);
  return implicit;
}
