import { MAX_WORK_PER_SCAN } from "../limits.js";
import type { Expr, Stmt, Stmts } from "../model/program.js";
import { plain } from "../model/types.js";
import { statementsIn } from "../model/walk.js";
import { instanceCall } from "./calls.js";
import { isLong, literal, narrowed, type Code } from "./code.js";
import { assign, expression } from "./expressions.js";
import { binary } from "./operators.js";
import type { Unit } from "./unit.js";

type Of<Kind> = Extract<Stmt, { kind: Kind }>;

const ONE: Code = { text: "1", ctype: "int" };

export function statements(body: Stmts, unit: Unit): string {
  return body
    .map((stmt) => unit.mark("statement", stmt.span, "this statement") + statement(unit.swapped(stmt), unit))
    .join("\n");
}

function statement(stmt: Stmt, unit: Unit): string {
  unit.startStatement();
  const text = (expr: Expr): string => expression(expr, unit).text;
  switch (stmt.kind) {
    case "assign":
      return `${assign(stmt.target, expression(stmt.value, unit), unit)};`;
    case "evaluate":
      return stmt.call.kind === "call" && stmt.call.instance
        ? instanceCall(stmt.call, unit)
        : `${text(stmt.call)};`;
    case "if":
      return choice(
        stmt,
        stmt.branches.map(({ condition }) => text(condition)),
        unit,
      );
    case "case":
      return caseStatement(stmt, unit);
    case "for":
      return forLoop(stmt, unit);
    case "while":
      return loop(stmt, `while (${text(stmt.condition)})`, "", unit);
    case "repeat":
      return loop(stmt, "do", `while (!${text(stmt.condition)});`, unit);
    default:
      return { exit: "break;", continue: "continue;", return: "break body;" }[stmt.kind];
  }
}

/** Thousands of branches in one `else if` chain would overflow the stack of JavaScript's parser. */
function choice(stmt: Of<"if" | "case">, conditions: readonly string[], unit: Unit): string {
  const label = unit.uniqueName("choice");
  const tests = stmt.branches.map((branch, index) => {
    const { span } = ("condition" in branch ? branch.condition : branch.labels[0]) ?? stmt;
    const mark = unit.mark("branch", span, "this branch");
    return `if (${conditions[index]}) { ${mark}${statements(branch.body, unit)} break ${label}; }`;
  });
  const last = stmt.otherwise ? "the ELSE branch" : "the way past all branches";
  // A CASE often has a label for every value that its selector can take.
  const mark = stmt.kind === "case" && !stmt.otherwise ? "" : unit.mark("branch", stmt.span, last);
  return `${label}: { ${tests.join("\n")} ${mark}${statements(stmt.otherwise ?? [], unit)} }`;
}

function caseStatement(stmt: Of<"case">, unit: Unit): string {
  const selector = narrowed(expression(stmt.selector, unit), stmt.selector.type);
  const value = (end: bigint): string => literal(isLong(selector.ctype) ? end : Number(end));
  const conditions = stmt.branches.map(({ labels }) =>
    labels
      .map(({ low, high }) =>
        low === high ? `chosen === ${value(low)}` : `chosen >= ${value(low)} && chosen <= ${value(high)}`,
      )
      .join(" || "),
  );
  return `{ const chosen = ${selector.text}; ${choice(stmt, conditions, unit)} }`;
}

/** The end and the step are read anew in each pass. */
function forLoop(stmt: Of<"for">, unit: Unit): string {
  const { counter, from, to, by, span } = stmt;
  const apply = (operator: "<=" | ">=" | "+", operand: Code): Code =>
    binary(operator, [expression(counter, unit), operand], counter.type, span, unit);
  const reaches = (operator: "<=" | ">="): string => apply(operator, expression(to, unit)).text;
  const goesOn = by
    ? `${expression(by, unit).text} > 0 ? ${reaches("<=")} : ${reaches(">=")}`
    : reaches("<=");
  // The counter ends one step past its last value, which may lie outside its subrange.
  const step = assign(
    { ...counter, type: plain(counter.type) },
    apply("+", by ? expression(by, unit) : ONE),
    unit,
  );
  return loop(stmt, `for (${assign(counter, expression(from, unit), unit)}; ${goesOn}; ${step})`, "", unit);
}

/** Each loop counts from its own start, so the one that is named is the one that does not end. */
function loop(
  { body, span }: Of<"for" | "while" | "repeat">,
  head: string,
  tail: string,
  unit: Unit,
): string {
  const count = `if ((G.work += ${Math.max(1, statementsIn(body).length)}) > limit) endless(${unit.site(span)});`;
  return `{ const limit = G.work + ${MAX_WORK_PER_SCAN}; ${head} { ${count}\n${unit.mark("branch", span, "the loop's body")}${statements(body, unit)} } ${tail} }`;
}
