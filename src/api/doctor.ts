import { surveyNeeds, type Need } from "../runtime/needs.js";
import { surroundingsOf, type Workflow } from "./workflow.js";

/** Lists the tools, programs and secrets that a workflow needs, and whether each is here. */
export function doctor(workflow: Workflow): Promise<Need[]> {
  return surveyNeeds(workflow.plan, surroundingsOf(workflow));
}
