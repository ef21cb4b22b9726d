import { LABEL, MAX_SPREAD } from "../../plan/plan.js";
import { isRecord } from "../../plan/value.js";
import { stepOptions } from "../blocks.js";
import type { Attributes } from "./attributes.js";
import { check } from "./expressions.js";
import { valueOf } from "./scope.js";

/** What one block's `options` say. What is left out is absent, so that blocks can be laid over one another. */
export interface StepOptions {
  readonly mustChange?: true;
  readonly worker?: string;
  readonly spread?: number;
}

export function readStepOptions(attributes: Attributes): StepOptions {
  const written = attributes.get("options")?.value;
  const type = stepOptions(attributes.outline.kind, attributes.get("task") !== undefined);
  const value = written && valueOf(check(written, attributes.contextFor("options"), type));
  const { must_change: mustChange, worker, spread } = isRecord(value) ? value : {};
  if (typeof worker === "string" && !LABEL.test(worker)) {
    const help = "Write up to 64 letters, digits, `.`, `_` and `-`, starting with a letter or a digit.";
    attributes.refuse("options", `${JSON.stringify(worker)} cannot be a worker's label`, help);
  }
  if (typeof spread === "number" && !(Number.isInteger(spread) && spread >= 1 && spread <= MAX_SPREAD)) {
    const help = "It is how many workers may share a check's scenarios.";
    attributes.refuse("options", `\`spread\` must be a whole number from 1 to ${MAX_SPREAD}`, help);
  }
  return {
    ...(mustChange === true && { mustChange }),
    ...(typeof worker === "string" && { worker }),
    ...(typeof spread === "number" && { spread }),
  };
}
