import type { Adapter } from "./adapter.js";
import type { Expr } from "./expr.js";
import type { Work } from "./plan.js";
import { mapValues, type Value } from "./value.js";

/** The files that say what is right for a piece of work, as the globs that the workflow has. */
export function statedExpectations(work: Work, adapters: readonly Adapter[]): readonly string[] {
  if (work.kind !== "adapter") return [];
  const adapter = adapters.find(({ signature }) => signature.name === work.adapter);
  const args = {
    ...mapValues(adapter?.signature.args ?? {}, (argument) => argument.default ?? null),
    ...mapValues(work.args, constantPart),
  };
  try {
    return adapter?.expectationsOf?.(args, []) ?? [];
  } catch {
    // An adapter may count on an argument that only a run knows.
    return [];
  }
}

function constantPart(expr: Expr): Value {
  if (expr.op === "const") return expr.value;
  if (expr.op === "record") return mapValues(expr.fields, constantPart);
  return expr.op === "list" || expr.op === "files" ? expr.args.map(constantPart) : null;
}
