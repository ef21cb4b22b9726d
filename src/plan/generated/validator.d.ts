// The build compiles validator.js from schema/plan.schema.json.
import type { Plan } from "../plan.js";

export const validate: {
  (data: unknown): data is Plan;
  readonly errors?: readonly { readonly instancePath: string }[] | null;
};
