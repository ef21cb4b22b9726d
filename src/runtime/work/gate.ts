import { posix } from "node:path";
import type { Digest, GateResult } from "../../plan/journal.js";
import type { Gate } from "../../plan/plan.js";
import { isList, mapValues, toWords, type Value } from "../../plan/value.js";
import { expandGlobs, normalise } from "../files/globs.js";
import { WorkProblem } from "../problem.js";
import { fileName, PATHS } from "../store/layout.js";
import { publish, type ReleasedFile } from "../store/release.js";
import { resultOfProblem } from "./execute.js";
import { requireFresh } from "./freshness.js";
import { gateQuestion, type Question } from "./requests.js";
import { Values } from "./values.js";
import type { Workspace } from "./workspace.js";

/** Opens a gate for the exact bytes that passed, finds it closed, or has a question for a person. */
export async function runGate(gate: Gate, workspace: Workspace): Promise<GateResult | Question> {
  const { state, plan, tree } = workspace;
  try {
    const verified = await requireFresh(state.index.ancestry.ancestors(gate.id), workspace);
    const folder = PATHS.release(plan.workflow, gate.id);
    const { files, outputs } = chooseFiles(gate, folder, verified, workspace);
    const question = gate.approval ? await gateQuestion(gate, workspace) : undefined;
    if (question && state.approvals.get(gate.id) !== question.request.subject) return question;
    if (Object.keys(gate.publish).length > 0) publish(tree, folder, files);
    const published = Object.fromEntries(files.map(({ name, digest }) => [`${folder}/${name}`, digest]));
    return { open: true, summary: "", outputs, published, subject: question?.request.subject };
  } catch (error) {
    return { open: false, summary: resultOfProblem(error).summary, outputs: {}, published: {} };
  }
}

/** One file keeps its name. Several, or one whose name is taken, go into a folder named after their key. */
function chooseFiles(
  gate: Gate,
  folder: string,
  verified: ReadonlyMap<string, Digest>,
  workspace: Workspace,
): { files: ReleasedFile[]; outputs: GateResult["outputs"] } {
  const values = new Values(workspace, "masked");
  const files: ReleasedFile[] = [];
  const keyFolders = Object.keys(gate.publish).map(fileName);
  const taken = new Set<string>();
  const outputs = mapValues(gate.publish, (expr, key): Value => {
    const value = values.of(expr);
    const globs = toWords(value);
    const matched = expandGlobs(workspace.root, globs);
    // A folder or a glob may also hold what an earlier build left there.
    const sources = matched.filter((path) => verified.has(path));
    const unverified =
      globs.map(normalise).find((path) => matched.includes(path) && !verified.has(path)) ??
      (sources.length === 0 ? globs[0] : undefined);
    if (unverified !== undefined) {
      throw new WorkProblem(
        "fail",
        `no check before this gate read or wrote \`${unverified}\`; name it in a check's \`inputs\` or \`outputs\``,
      );
    }
    if (sources.length === 0) throw new WorkProblem("fail", `\`${key}\` has no file to publish`);
    const isOneFile = !isList(value) && normalise(globs[0] ?? "") === sources[0];
    const base =
      isList(value) || isOneFile || !sources[0]?.startsWith(`${normalise(globs[0] ?? "")}/`)
        ? commonFolder(sources)
        : normalise(globs[0] ?? "");
    const paths = sources.map((source) => {
      const inside = posix.relative(
        posix.resolve(workspace.root, base),
        posix.resolve(workspace.root, source),
      );
      const isFree =
        isOneFile && !taken.has(inside) && (inside === fileName(key) || !keyFolders.includes(inside));
      const name = isFree ? inside : `${fileName(key)}/${inside}`;
      taken.add(name);
      files.push({ source, name, digest: verified.get(source) ?? "" });
      return `${folder}/${name}`;
    });
    return isList(value) ? paths : isOneFile ? (paths[0] ?? null) : `${folder}/${fileName(key)}`;
  });
  return { files, outputs };

  function commonFolder(paths: readonly string[]): string {
    const resolved = paths.map((path) => posix.resolve(workspace.root, path));
    let common = posix.dirname(resolved[0] ?? "/");
    while (common !== "/" && !resolved.every((path) => path.startsWith(`${common}/`)))
      common = posix.dirname(common);
    return common;
  }
}
