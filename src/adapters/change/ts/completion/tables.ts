import { ts } from "ts-morph";
import { elementsOf, type Scope, type Term } from "./scope.js";
import type { TestCall } from "./test-calls.js";

/** The arguments that a test gets for each row of its table, if that is written out. */
export function rowsOf(
  { rows, isSpread }: NonNullable<TestCall["table"]>,
  scope: Scope,
): Term[][] | undefined {
  if (ts.isTemplateExpression(rows)) return templateRows(rows).map((node) => [{ node, scope }]);
  const elements = elementsOf({ node: rows, scope });
  if (elements?.some(({ node }) => ts.isSpreadElement(node))) return undefined;
  return elements?.map((row) => (isSpread && elementsOf(row)) || [row]);
}

/** The first line of such a table names its columns. */
function templateRows({ head, templateSpans }: ts.TemplateExpression): ts.Node[] {
  const columns = head.text.split("|").map((name) => name.trim());
  return Array.from({ length: Math.floor(templateSpans.length / columns.length) }, (_, row) =>
    ts.factory.createObjectLiteralExpression(
      templateSpans
        .slice(row * columns.length, (row + 1) * columns.length)
        .map(({ expression }, column) =>
          ts.factory.createPropertyAssignment(columns[column] ?? "", expression),
        ),
    ),
  );
}
