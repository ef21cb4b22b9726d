import type {
  ConfigurationDeclaration,
  Expression,
  PouDeclaration,
  Statement,
  VariableBlock,
} from "./ast.js";

export function globalBlocks({ blocks, resources }: ConfigurationDeclaration): VariableBlock[] {
  return [...blocks, ...resources.flatMap((resource) => resource.blocks)];
}

/** The shape that a written statement and a checked one share. */
interface Nesting<Inner> {
  readonly kind: string;
  readonly body?: Inner;
  readonly branches?: readonly { readonly body: Inner }[];
  readonly otherwise?: Inner;
}

export function bodiesIn<Inner>({ body, branches = [], otherwise }: Nesting<Inner>): Inner[] {
  return [body, ...branches.map((branch) => branch.body), otherwise].filter((each) => each !== undefined);
}

/** At any depth, and in a chart's actions too. */
export function allStatements({ body, chart }: PouDeclaration): Statement[] {
  const found = [...body, ...chart.flatMap((element) => (element.kind === "action" ? element.body : []))];
  for (const statement of found) for (const inner of bodiesIn(statement).flat()) found.push(inner);
  return found;
}

function expressionsOf(statement: Statement): (Expression | undefined)[] {
  switch (statement.kind) {
    case "assign":
      return [statement.target, statement.value];
    case "call":
      return [statement.call];
    case "if":
      return statement.branches.map(({ condition }) => condition);
    case "case":
      return [statement.selector];
    case "for":
      return [statement.counter, statement.from, statement.to, statement.by];
    default:
      return "condition" in statement ? [statement.condition] : [];
  }
}

function partsOf(expression: Expression): readonly Expression[] {
  switch (expression.kind) {
    case "call":
      return [expression.callee, ...expression.args.map(({ value }) => value)];
    case "element":
      return [expression.of, ...expression.indices];
    case "unary":
      return [expression.operand];
    case "binary":
      return [expression.left, expression.right];
    default:
      return "of" in expression ? [expression.of] : [];
  }
}

/** At any depth, without the labels of a CASE. */
export function allExpressions(pou: PouDeclaration): Expression[] {
  const inChart = pou.chart.flatMap((element) =>
    element.kind === "step"
      ? element.associations.map(({ duration }) => duration)
      : "condition" in element
        ? element.condition
        : [],
  );
  const found = [...allStatements(pou).flatMap(expressionsOf), ...inChart].filter(
    (each) => each !== undefined,
  );
  for (const expression of found) found.push(...partsOf(expression));
  return found;
}
