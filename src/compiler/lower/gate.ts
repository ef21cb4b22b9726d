import type { Expr } from "../../plan/expr.js";
import type { Gate, StepLinks } from "../../plan/plan.js";
import { types, type Type } from "../../plan/type.js";
import { Attributes } from "../check/attributes.js";
import type { Context } from "../check/context.js";
import type { StepDraft } from "../check/drafts.js";
import { check } from "../check/expressions.js";
import type { Graph } from "../check/link.js";
import { describeType, isAssignable, required } from "../check/types.js";
import { lowerApproval } from "./approval.js";
import { fieldsOf } from "./work.js";

export function lowerGate(draft: StepDraft, links: StepLinks, context: Context, graph: Graph): Gate {
  const approval = lowerApproval(new Attributes(draft.outline, context));
  const publish = lowerPublished(draft, context);
  const mayAsk = draft.outline.attributes.has("approval") && approval !== false;
  if (draft.needs.length === 0 && !mayAsk && graph.ancestry) {
    // Where there are stages, the proof tells of this mistake, with the way round them.
    const provedElsewhere =
      Object.keys(publish).length > 0 && graph.steps.some(({ outline }) => outline.mandatory);
    const help =
      "A gate with nothing before it would open on no evidence. List its steps, or set `approval = true`.";
    const facts = { owner: `The gate \`${draft.id}\``, names: ["needs"], help };
    if (!provedElsewhere)
      context.session.reporter.report("missing-attribute", draft.outline.name.span, facts);
  }
  const approvers = typeof approval === "object" ? approval : undefined;
  return { kind: "gate", ...links, approval: Boolean(approval), approvers, publish };
}

/** Joins the gate's own `publish` with those that `use`s add. A name whose value is `none` is left out. */
function lowerPublished(draft: StepDraft, context: Context): Gate["publish"] {
  const { reporter } = context.session;
  const publish = new Map<string, Expr>();
  const outputs = new Map<string, Type>();
  let complete = !draft.outline.damaged;
  for (const { outline, scope } of draft.publishers) {
    const value = outline.attributes.get("publish")?.value;
    if (!value) continue;
    const { type, expr } = check(value, { ...context, scope });
    const exprs = fieldsOf(expr);
    const fields =
      type.kind === "map"
        ? Object.keys(exprs).map((name) => [name, type.of] as const)
        : type.kind === "record"
          ? Object.entries(type.fields)
          : undefined;
    const help = "Name each file, as in `publish = { image = build.link.image }`.";
    if (!fields && type.kind !== "unknown")
      reporter.report("type-mismatch", value.span, {
        expected: "a record of files",
        found: describeType(type),
        help,
      });
    complete &&= fields !== undefined;
    for (const [name, fieldType] of fields ?? []) {
      const span =
        (value.kind === "record" && value.fields.find((field) => field.name.text === name)?.value.span) ||
        value.span;
      const isMany = required(fieldType).kind === "list";
      if (fieldType.kind === "none") continue;
      if (!isAssignable(required(fieldType), isMany ? types.list(types.file) : types.file)) {
        reporter.report("type-mismatch", span, {
          expected: "a file or a list of files",
          found: describeType(fieldType),
        });
      }
      if (outputs.has(name)) reporter.report("duplicate", span, { what: `The published name \`${name}\`` });
      outputs.set(name, isMany ? types.list(types.file) : types.file);
      publish.set(name, exprs[name] ?? { op: "list", args: [] });
    }
  }
  draft.outputs = complete ? Object.fromEntries(outputs) : undefined;
  return Object.fromEntries(publish);
}
