import type { IToken } from "chevrotain";
import type { Reporter } from "../../diagnostic.js";
import type { Pou } from "../../model/program.js";
import { allExpressions } from "../../model/walk.js";
import type { ChartElement } from "../../syntax/ast.js";
import type { Texts } from "../../syntax/texts.js";
import { T } from "../../syntax/tokens.js";

export function rejectChart(pou: Pou, texts: Texts, reporter: Reporter): void {
  const { chart, span: whole } = pou.declaration;
  const [first] = chart;
  if (!first) return;
  if (first.kind !== "step" || !first.isInitial)
    reporter.reject(
      first.span,
      "a chart that does not start with its INITIAL_STEP",
      "Move that step to the top.",
    );
  for (const element of chart) rejectElement(element, texts, reporter);
  for (const expr of allExpressions(pou)) {
    if (
      expr.kind === "variable" &&
      expr.variable.section === "step" &&
      expr.span.start < expr.variable.span.start
    )
      reporter.reject(
        expr.span,
        `a use of the step \`${expr.variable.name}\` above its declaration`,
        "Move the step up.",
      );
  }
  // A step's name becomes a C macro, which would replace that of a member or a parameter too.
  const tokens = texts.tokensOf({ ...whole, start: first.span.start });
  const isMember = (index: number): boolean =>
    tokens[index - 1]?.tokenType === T.Dot ||
    (isOneOf(tokens[index - 1], T.Open, T.Comma) && isOneOf(tokens[index + 1], T.Assign, T.Arrow));
  const members = new Set([
    "X",
    "T",
    ...tokens.filter((_, index) => isMember(index)).map(({ image }) => image.toUpperCase()),
  ]);
  for (const { kind, name } of chart)
    if (kind === "step" && members.has(name.key))
      reporter.reject(
        name.span,
        `a step named \`${name.text}\`, like a member or a parameter`,
        "Choose another name.",
      );
}

function isOneOf(token: IToken | undefined, ...types: IToken["tokenType"][]): boolean {
  return token !== undefined && types.includes(token.tokenType);
}

function rejectElement(element: ChartElement, texts: Texts, reporter: Reporter): void {
  if (element.kind === "action" && element.body.length === 0)
    reporter.reject(element.span, "an action with no statement", "Remove it.");
  if (element.kind === "step") {
    for (const { duration } of element.associations)
      if (duration && ["binary", "unary", "call"].includes(duration.kind))
        reporter.reject(
          duration.span,
          "a duration that is worked out here",
          "Write a literal or a variable.",
        );
  }
  if (element.kind !== "transition") return;
  for (const [only, second] of [element.from, element.to])
    if (only && !second && texts.isBracketed(only.span))
      reporter.reject(only.span, "one step in brackets", "Leave them out.");
}
