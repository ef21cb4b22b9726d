import type { Reporter } from "../diagnostic.js";
import { MAX_NESTING } from "../limits.js";
import type { Pou } from "../model/program.js";
import { allExpressions } from "../model/walk.js";

/** The standard forbids recursion, which could use up a controller's stack. */
export function checkCallDepth(pous: readonly Pou[], reporter: Reporter): void {
  const depths = new Map<Pou, number>();
  const depthOf = (pou: Pou, callers: readonly Pou[]): number => {
    const chain = [...callers, pou];
    let depth = depths.get(pou);
    if (depth !== undefined) return depth;
    depth = 1;
    for (const call of allExpressions(pou).filter((expr) => expr.kind === "call")) {
      if (chain.includes(call.pou)) {
        const circle = [...chain.slice(chain.indexOf(call.pou)), call.pou].map(({ name }) => name);
        reporter.error(
          "cycle",
          call.span,
          `Structured Text has no recursion, but ${circle.join(" calls ")}.`,
        );
        continue;
      }
      const below = chain.length > MAX_NESTING ? MAX_NESTING : depthOf(call.pou, chain);
      if (below === MAX_NESTING)
        reporter.error("limit", call.span, `Calls may nest at most ${MAX_NESTING} deep.`);
      depth = Math.max(depth, below + 1);
    }
    depths.set(pou, depth);
    return depth;
  };
  for (const pou of pous) depthOf(pou, []);
}
