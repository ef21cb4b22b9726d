import { parseDuration } from "../../plan/duration.js";
import type { Approvers } from "../../plan/plan.js";
import { types, type Type } from "../../plan/type.js";
import { isRecord, toText, toWords } from "../../plan/value.js";
import { APPROVAL } from "../blocks.js";
import type { Attributes } from "../check/attributes.js";
import { check } from "../check/expressions.js";
import type { Context } from "../check/context.js";
import { valueOf } from "../check/scope.js";
import { required } from "../check/types.js";
import type { Expression } from "../syntax/ast.js";

/** Gives `undefined` where the block has no `approval`, or its value is not known. */
export function lowerApproval(attributes: Attributes): boolean | Approvers | undefined {
  const written = attributes.get("approval")?.value;
  if (!written) return undefined;
  const context = attributes.contextFor("approval");
  const value = valueOf(check(written, context, formOf(written, context)));
  if (!isRecord(value)) return typeof value === "boolean" ? value : undefined;
  const refuse = (problem: string, help: string): void => attributes.refuse("approval", problem, help);
  const { by: names = null, count: stated = null, expires = null } = value;
  const by = names === null ? undefined : [...new Set(toWords(names))];
  const count = typeof stated === "number" ? stated : 1;
  const expiresMs = expires === null ? undefined : parseDuration(toText(expires));
  if (by?.length === 0 || by?.some((name) => name.trim() === ""))
    refuse("`by` names nobody", "List the approvers as the allowed signers file names them.");
  else if (!Number.isInteger(count) || count < 1)
    refuse("`count` must be a whole number from 1", "It says how many people must approve.");
  else if (by && count > by.length)
    refuse(`\`count\` is ${count}, but \`by\` names only ${by.length}`, "Nobody can approve twice.");
  if (expiresMs !== undefined && expiresMs < 1) refuse("`expires` leaves no time", "Write one such as `2h`.");
  return { by, count, expiresMs };
}

/** For what always takes an approval, and so cannot say `false`. */
export function lowerApprovers(attributes: Attributes, owner: string): Approvers | undefined {
  const approval = lowerApproval(attributes);
  if (approval === false)
    attributes.refuse("approval", `${owner} always takes an approval`, "Leave `approval` out.");
  return typeof approval === "object" ? approval : undefined;
}

/** No type holds both forms, so the expression says which it is. */
function formOf(expression: Expression, context: Context): Type {
  if (expression.kind === "if") return formOf(expression.yes, context);
  const kind =
    expression.kind === "reference" ? required(check(expression, context).type).kind : expression.kind;
  return kind === "record" ? APPROVAL : types.bool;
}
