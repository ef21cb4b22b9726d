import { subexpressions } from "../../plan/expr.js";
import { covers, isExclusion, normalise } from "../../plan/globs.js";
import type { Plan, Work } from "../../plan/plan.js";
import { commandsOf, stepExprs, workExprs, worksOf } from "../../plan/uses.js";
import { isRecord, type Value } from "../../plan/value.js";

const LONGEST_PATH = 1024;

/** Whether any step names a file: in its inputs, its arguments, or as a path in its command. In doubt, it says yes. */
export function namedIn({ steps }: Plan): (path: string) => boolean {
  const works = steps.flatMap(worksOf).map(({ work }) => work);
  const values = [...steps.flatMap(stepExprs), ...works.flatMap(workExprs)]
    .flatMap(subexpressions)
    .flatMap((expr) => (expr.op === "const" ? textsOf(expr.value) : []));
  const globs = [...new Set([...values, ...works.flatMap(pathsOf)].map(normalise))].filter(
    (glob) => glob !== "" && glob.length <= LONGEST_PATH && !isExclusion(glob),
  );
  return (path) => globs.some((glob) => covers(glob, path));
}

function textsOf(value: Value): string[] {
  if (typeof value === "string") return [value];
  return (Array.isArray(value) ? value : isRecord(value) ? Object.values(value) : []).flatMap(textsOf);
}

function pathsOf(work: Work): string[] {
  const { command, dir = "." } = commandsOf(work) ?? {};
  const parts = command?.kind === "shell" ? command.parts : [command?.program];
  return parts
    .flatMap((part) => (typeof part === "string" ? part.split(/[\s'"`;&|<>()=]+/) : []))
    .flatMap((word) => (/[./]/.test(word) && !word.startsWith("/") ? `${dir}/${word}` : []));
}
