/** What the command of a declared adapter prints. */
import { isAbsolute, relative, resolve } from "node:path";
import type { AdapterHost, AdapterOutcome, Finding, Verdict } from "../../plan/adapter.js";
import { counted } from "../../plan/counted.js";
import { misfit } from "../../plan/misfit.js";
import type { Declaration } from "../../plan/plan.js";
import { types, type Type } from "../../plan/type.js";
import { isRecord, mapValues, own, toWords, type Value, type ValueRecord } from "../../plan/value.js";
import { statOf } from "../files/walk.js";
import { succeeded } from "../interpreter/verdicts.js";

const { optional } = types;

/** An unknown field is refused: under a misspelt `findings`, errors would go unseen. */
const ANSWER = types.record({
  verdict: types.choice("pass", "warn", "fail", "invalid", "error"),
  summary: optional(types.string),
  compared: optional(types.number),
  findings: optional(
    types.list(
      types.record({
        message: types.string,
        severity: optional(types.choice("error", "warning")),
        rule: optional(types.string),
        file: optional(types.string),
        line: optional(types.number),
        column: optional(types.number),
        detail: optional(types.string),
      }),
    ),
  ),
  outputs: optional(types.map(types.unknown)),
  read: optional(types.list(types.string)),
});

type Loose<T> = { readonly [Name in keyof T]?: T[Name] | null };
type StatedFinding = Loose<Finding> & Pick<Finding, "message">;
type Answer = Loose<Pick<AdapterOutcome, "summary" | "compared" | "outputs" | "read">> & {
  readonly verdict: Verdict;
  readonly findings?: readonly StatedFinding[] | null;
};
type Folders = Pick<AdapterHost, "root" | "workDir">;

/** Gives the outcome that the data states, or what is wrong with it. */
export function readAnswer(data: Value, declaration: Declaration, folders: Folders): AdapterOutcome | string {
  const wrong = isRecord(data) ? misfit(data, ANSWER, "") : "it is no JSON object";
  if (wrong !== undefined) return wrong;
  const answer = data as Answer;
  const problem =
    countProblem(answer) ??
    readProblem(answer.read ?? [], folders) ??
    (succeeded(answer.verdict) ? outputProblem(answer.outputs ?? {}, declaration, folders) : undefined);
  if (problem !== undefined) return problem;
  const findings = (answer.findings ?? []).map((finding) => findingOf(finding, folders));
  const errors = findings.filter(({ severity }) => severity === "error").length;
  const isBelied = succeeded(answer.verdict) && errors > 0;
  const compared = answer.compared ?? 0;
  return {
    verdict: isBelied ? "fail" : answer.verdict,
    summary: isBelied
      ? `it says \`${answer.verdict}\`, but reports ${counted(errors, "error")}`
      : answer.summary || `${compared} examined, ${counted(findings.length, "finding")}`,
    findings,
    compared,
    read: answer.read ?? [],
    outputs: succeeded(answer.verdict)
      ? mapValues(declaration.outputs, (_type, name) => own(answer.outputs ?? {}, name) ?? null)
      : {},
  };
}

function countProblem({ verdict, compared, findings }: Answer): string | undefined {
  if (succeeded(verdict) && typeof compared !== "number")
    return "`compared` is missing, and a pass must say how many things it examined";
  const isWrong = (count: number | null | undefined): boolean =>
    typeof count === "number" && !(Number.isInteger(count) && count >= 0);
  if (isWrong(compared)) return "`compared` must be a whole number from 0";
  const index = findings?.findIndex(({ line, column }) => isWrong(line) || isWrong(column)) ?? -1;
  return index < 0
    ? undefined
    : `the \`line\` and \`column\` of \`findings[${index}]\` must be whole numbers`;
}

/** A folder has no content to hash, so a result that named one would never go stale. */
function readProblem(read: readonly string[], { root }: Folders): string | undefined {
  const index = read.findIndex((path) => path.includes("\0") || statOf(resolve(root, path))?.isDirectory());
  return index < 0 ? undefined : `\`read[${index}]\` must name a file, and not a folder`;
}

function outputProblem(values: ValueRecord, { outputs }: Declaration, folders: Folders): string | undefined {
  const wrong = misfit(values, types.record(outputs), "outputs");
  if (wrong !== undefined) return wrong;
  const isWritten = (path: string): boolean =>
    !path.includes("\0") &&
    [folders.root, folders.workDir]
      .map((base) => resolve(base, path))
      .some((file) => file.startsWith(`${folders.workDir}/`) && statOf(file)?.isFile());
  const [name] =
    Object.entries(outputs).find(
      ([each, type]) => isFile(type) && !toWords(own(values, each) ?? null).every(isWritten),
    ) ?? [];
  return name && `\`outputs.${name}\` must name a file that the command wrote in \`workDir\``;
}

function isFile(type: Type): boolean {
  return "of" in type ? isFile(type.of) : type.kind === "file";
}

function findingOf(stated: StatedFinding, { root }: Folders): Finding {
  const { severity, message, rule, file, line, column, detail } = stated;
  return {
    severity: severity ?? "error",
    message,
    rule: rule || undefined,
    file: file && isAbsolute(file) ? relative(root, file) : file || undefined,
    line: line || undefined,
    column: column || undefined,
    detail: detail || undefined,
  };
}
