import {
  isIrreversible,
  RISKS,
  type Action,
  type Approvers,
  type Risk,
  type StepLinks,
} from "../../plan/plan.js";
import { Attributes } from "../check/attributes.js";
import type { Context } from "../check/context.js";
import type { StepDraft } from "../check/drafts.js";
import { findAdapter } from "../check/expand.js";
import { lowerApproval, lowerApprovers } from "./approval.js";
import { lowerCommand } from "./command.js";
import { optionsAround } from "./placement.js";
import { lowerWork } from "./work.js";

export function lowerAction(draft: StepDraft, links: StepLinks, context: Context): Action {
  const { reporter } = context.session;
  const { id, outline, handler } = draft;
  const attributes = new Attributes(outline, context);
  const signature = findAdapter(outline, "action", context.session);
  const stated = statedRisk(attributes, context);
  const risk = stated ?? "L0";
  const riskSpan = attributes.get("risk")?.value.span ?? outline.name.span;
  const owner = `The ${risk} action \`${outline.name.text}\``;
  const impact = attributes.texts("impact");
  if (handler && risk === "L3") reporter.report("bad-handler", riskSpan, { id, rule: "be L3" });
  else if (risk === "L3")
    attributes.require(
      ["impact", "irreversible", "assessment"],
      owner,
      "The approver must read what it changes, what cannot be undone, and what a wrong result would do.",
    );
  else if (risk === "L2")
    attributes.require(["impact"], owner, 'Tell the approver what it changes: `impact = ["..."]`.');
  if (isIrreversible(risk) && impact?.every((line) => line.trim() === ""))
    attributes.refuse("impact", "`impact` is empty", "Tell the approver what it changes.");
  if (stated && signature?.riskFloor && RISKS.indexOf(stated) < RISKS.indexOf(signature.riskFloor)) {
    reporter.report("risk-too-low", riskSpan, { adapter: signature.name, floor: signature.riskFloor });
  }
  const preview = attributes.get("preview");
  const action: Action = {
    kind: "action",
    ...links,
    risk,
    impact: impact ?? [],
    irreversible: attributes.text("irreversible"),
    assessment: attributes.text("assessment"),
    preview:
      preview && lowerCommand(preview.value, attributes.contextFor("preview"), attributes.get("env")?.value),
    approvers: isIrreversible(risk) ? lowerApprovers(attributes, owner) : optionalApprovers(attributes),
    timeoutMs: attributes.timeoutMs(),
    work: lowerWork(id, attributes, signature).work,
    worker: optionsAround(draft).worker,
  };
  if (handler && JSON.stringify(action.work).includes(".trellis/release")) {
    reporter.report("bad-handler", attributes.get("run")?.value.span ?? outline.name.span, {
      id,
      rule: "read what a gate publishes",
    });
  }
  return action;
}

function optionalApprovers(attributes: Attributes): Approvers | undefined {
  const approval = lowerApproval(attributes);
  return approval === true ? { count: 1 } : approval || undefined;
}

function statedRisk(attributes: Attributes, context: Context): Risk | undefined {
  const owner = `The action \`${attributes.outline.name.text}\``;
  attributes.require(
    ["risk"],
    owner,
    "Write `risk = L0` (reads), `L1` (can be undone), `L2` (cannot be undone) or `L3` (can do harm).",
  );
  const expression = attributes.get("risk")?.value;
  if (!expression || expression.kind === "missing") return undefined;
  const word =
    expression.kind === "reference" && expression.path.length === 0 ? expression.head.text : undefined;
  const risk = RISKS.find((each) => each === word);
  if (!risk) context.session.reporter.report("risk-not-literal", expression.span, {});
  return risk;
}
