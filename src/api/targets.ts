/** What `trellis compile` prints. */
import { resolve } from "node:path";
import type { DiagnosticData } from "../compiler/diagnostics/diagnostic.js";
import type { Plan } from "../plan/plan.js";
import { TrellisError } from "../runtime/problem.js";
import { parseJson } from "../runtime/store/layout.js";
import { load, type LoadOptions } from "./load.js";
import { readUserFile, startFolder, type ProjectOptions } from "./project.js";

export const TARGETS = ["plan", "github", "gitlab", "mermaid"] as const;
export type Target = (typeof TARGETS)[number];

export interface CompiledText {
  readonly target: Target;
  readonly text: string;
  readonly warnings: readonly DiagnosticData[];
  /** What a pipeline cannot do or does not know, as sentences. */
  readonly notes: readonly string[];
}

export interface TextComparison {
  readonly upToDate: boolean;
  /** From the file to the text, as lines of a unified diff. */
  readonly diff: readonly string[];
  /** Why the diff is missing or cut short. */
  readonly note?: string;
}

/** The same text on every machine. With no `profile`, a pipeline has one for each kind of event. */
export async function compileTo(target: Target, options: LoadOptions = {}): Promise<CompiledText> {
  if (!TARGETS.includes(target))
    throw new TrellisError("invalid", `The target must be one of ${TARGETS.join(", ")}.`);
  if (target === "plan" || target === "mermaid") {
    const { plan, warnings } = await load(options);
    const text =
      target === "plan"
        ? `${JSON.stringify(plan, null, 2)}\n`
        : (await import("../report/mermaid.js")).renderMermaid(plan);
    return { target, text, warnings, notes: [] };
  }
  const { pipeline, warnings, notes } = await (
    await import("./ci/pipeline.js")
  ).planPipeline(target, options);
  const render =
    target === "github"
      ? (await import("../report/ci/github.js")).renderGithub
      : (await import("../report/ci/gitlab.js")).renderGitlab;
  return { target, text: render(pipeline), warnings, notes };
}

/** Git may have converted the file's line ends, which do not count. */
export async function compareWithFile(
  text: string,
  file: string,
  options: ProjectOptions = {},
): Promise<TextComparison> {
  const read = readUserFile(resolve(startFolder(options), file));
  if ("problem" in read) return { upToDate: false, diff: [], note: `It cannot be read: ${read.problem}.` };
  const present = read.text.replaceAll("\r\n", "\n");
  if (present === text) return { upToDate: true, diff: [] };
  const { diff = [], note } = (await import("../report/diff.js")).shortDiff(present, text);
  return { upToDate: false, diff, note };
}

export type Recipe = Pick<LoadOptions, "workflow" | "profile" | "params"> & { readonly target: Target };

/** What a generated file says that it was made from. Only a pipeline names its params. */
export function recipeOfFile(file: string, options: ProjectOptions): Recipe | undefined {
  const read = readUserFile(resolve(startFolder(options), file));
  if ("problem" in read) return undefined;
  const { text } = read;
  if (text.startsWith("{")) {
    const plan = parseJson<Partial<Plan>>(text);
    return { target: "plan", workflow: plan?.workflow, profile: plan?.profile?.name };
  }
  if (text.startsWith("flowchart ")) {
    const [, workflow, profile] = /%% Workflow (\S+), profile (\S+)/.exec(text) ?? [];
    return { target: "mermaid", workflow, profile };
  }
  const words = unquoteWords(/^# +trellis (.*)/m.exec(text)?.[1] ?? "");
  const after = (flag: string): string[] => words.filter((_word, at) => words[at - 1] === flag);
  const target = TARGETS.find((each) => each === after("--target")[0]);
  const params = after("--param").map((param) => param.split(/=(.*)/, 2) as [string, string]);
  return (
    target && {
      target,
      workflow: after("compile")[0],
      profile: after("--profile")[0],
      params: Object.fromEntries(params),
    }
  );
}

/** Undoes `quoteWord`. */
function unquoteWords(line: string): string[] {
  return Array.from(line.matchAll(/(?:\\'|'[^']*'|\S)+/g), ([word]) =>
    word.replace(/\\(')|'([^']*)'/g, "$1$2"),
  );
}
