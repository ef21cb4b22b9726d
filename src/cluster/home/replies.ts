/** Holds workers' replies against the project. */
import { posix } from "node:path";
import type { AdapterOutcome } from "../../plan/adapter.js";
import { canonicalJson } from "../../plan/value.js";
import { absolute, statOf } from "../../runtime/files/walk.js";
import { WorkProblem } from "../../runtime/problem.js";
import type { Call } from "../../runtime/work/call.js";
import type { Workspace } from "../../runtime/work/workspace.js";
import type { Entry, Job, Reply } from "../job.js";

/** A reply from the cache speaks of the folders of another run, perhaps in another checkout. */
export function rebased(reply: Reply, { root, place }: Pick<Job, "root" | "place">): Reply {
  if (reply.place === place && reply.root === root) return reply;
  const moved = (text: string): string =>
    text
      .split(reply.root)
      .reduce(
        (before, rest) =>
          before + (/^[\w.-]/.test(rest) || /[\w.-]$/.test(before) ? reply.root : root) + rest,
      )
      .replaceAll(reply.place, () => place);
  return JSON.parse(JSON.stringify(reply), (_key, value: unknown) =>
    typeof value === "string" ? moved(value) : value,
  ) as Reply;
}

/** A script may read these here, and would get what an earlier run left. */
export function staleHere(replies: readonly Reply[], { root }: Workspace): string[] {
  const stale = replies
    .flatMap(({ left, cached }) => (cached ? [] : left))
    .filter((path) => statOf(absolute(root, path)));
  if (stale.length === 0) return [];
  const more = stale.length > 1 ? ` and ${stale.length - 1} more` : "";
  return [
    `It wrote ${stale[0]}${more} on the worker only, and older files of those names are here. List what a later step reads in \`outputs\``,
  ];
}

export function withWarnings(outcome: AdapterOutcome, messages: readonly string[]): AdapterOutcome {
  if (messages.length === 0) return outcome;
  const warnings = messages.map((message) => ({ severity: "warning", message }) as const);
  const verdict = outcome.verdict === "pass" ? "warn" : outcome.verdict;
  return { ...outcome, verdict, findings: [...outcome.findings, ...warnings] };
}

/** The files that a tool looked for in vain, and that the project has: git ignores them, or they lie above its root. */
export function unsent(
  { seen, worker }: Reply,
  sent: ReadonlyMap<string, Entry>,
  { tree }: Workspace,
): string[] {
  return Object.entries(seen).flatMap(([path, there]) => {
    const here = tree.digest(path);
    // What only the worker has at an absolute path is a part of its tools, such as a cell library.
    if (here === there || (here === null && path.startsWith("/"))) return [];
    if (path.startsWith("/"))
      throw new WorkProblem("error", `it reads ${path}, which is not the same on ${worker} as here`);
    if (there === null && !sent.has(path)) return path;
    throw new WorkProblem("fail", `its result is void: ${path} changed while it ran`);
  });
}

export function requireSameTools([first, ...others]: readonly Reply[]): void {
  const odd = others.find(({ tools }) => canonicalJson(tools) !== canonicalJson(first?.tools ?? {}));
  if (!odd || !first) return;
  const [ours, theirs] = [first, odd].map(
    ({ worker, tools }) => `${worker} has ${Object.values(tools).join(", ") || "none"}`,
  );
  throw new WorkProblem(
    "error",
    `its scenarios were spread over workers with different tools: ${ours}, and ${theirs}`,
  );
}

/** `place` holds the folder of each share. */
export async function outcomeOfAll(
  replies: readonly Reply[],
  call: Call,
  place: string,
): Promise<AdapterOutcome> {
  const outcomes = replies.map(({ outcome, place: own }) => ({
    ...outcome,
    cases: outcome.cases?.map((each) => ({
      ...each,
      waves: each.waves && posix.join(posix.relative(place, own), each.waves),
    })),
  }));
  const [only, second] = outcomes;
  if (only && !second) return only;
  if (call.kind !== "adapter" || !call.adapter.merge)
    throw new Error("Work that cannot be merged was spread");
  return call.adapter.merge(outcomes);
}
