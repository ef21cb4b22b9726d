import { posix } from "node:path";
import type { Digest, GateResult } from "../../plan/journal.js";
import type { Gate } from "../../plan/plan.js";
import { isList, mapValues, toText, toWords, type Value } from "../../plan/value.js";
import { consent } from "../approvals/tally.js";
import { attest } from "../evidence/attest.js";
import { SIGNATURE_FILE, STATEMENT_FILE } from "../evidence/statement.js";
import { digestOfText } from "../files/digest.js";
import { expandGlobs, normalise } from "../files/globs.js";
import { WorkProblem } from "../problem.js";
import { fileName, PATHS } from "../store/layout.js";
import { publish, type ReleasedFile } from "../store/release.js";
import { closedBy, requireFresh } from "./freshness.js";
import { gateQuestion, type Question } from "./requests.js";
import { Values } from "./values.js";
import type { Workspace } from "./workspace.js";

interface Release {
  readonly files: readonly ReleasedFile[];
  /** The files that the checks before the gate saw or wrote. */
  readonly verified: ReadonlyMap<string, Digest>;
  readonly result: GateResult;
}

/** Opens a gate for the exact bytes that passed, finds it closed, or has a question for a person. */
export async function runGate(gate: Gate, workspace: Workspace): Promise<GateResult | Question> {
  try {
    const { files, verified, result } = await releaseOf(gate, workspace);
    const question = gate.approval ? await gateQuestion(gate, workspace) : undefined;
    const approval = question && (await consent(question.request, workspace));
    if (question && !approval?.isApproved) return { ...question, lapsed: approval?.lapsed };
    const opened = { ...result, subject: question?.request.subject };
    if (files.length === 0) return opened;
    const statement = attest(gate, files, verified, workspace);
    publish(workspace.tree, PATHS.release(workspace.plan.workflow, gate.id), files, statement);
    return { ...opened, statement: digestOfText(statement) };
  } catch (error) {
    return closedBy(error);
  }
}

/** What a gate would publish, if all before it holds. It writes nothing. */
export async function releaseOf(gate: Gate, workspace: Workspace): Promise<Release> {
  const verified = await requireFresh(workspace.state.index.ancestry.ancestors(gate.id), workspace);
  const folder = PATHS.release(workspace.plan.workflow, gate.id);
  const { files, outputs } = chooseFiles(gate, folder, verified, workspace);
  const published = Object.fromEntries(files.map(({ name, digest }) => [`${folder}/${name}`, digest]));
  return { files, verified, result: { open: true, summary: "", outputs, published } };
}

/** One file keeps its name. Several, or one whose name is taken, go into a folder named after their key. */
function chooseFiles(
  gate: Gate,
  folder: string,
  verified: ReadonlyMap<string, Digest>,
  workspace: Workspace,
): { files: ReleasedFile[]; outputs: GateResult["outputs"] } {
  const { root } = workspace;
  const values = new Values(workspace, "masked");
  const files: ReleasedFile[] = [];
  const taken = new Set([...Object.keys(gate.publish).map(fileName), STATEMENT_FILE, SIGNATURE_FILE]);
  const release = (source: string, name: string): string => {
    const digest = verified.get(source);
    if (digest === undefined) {
      const advice = "name it in a check's `inputs` or `outputs`, or remove it";
      throw new WorkProblem("fail", `no check before this gate read or wrote \`${source}\`; ${advice}`);
    }
    files.push({ source, name, digest });
    taken.add(name);
    return `${folder}/${name}`;
  };
  const outputs = mapValues(gate.publish, (expr, key): Value => {
    const value = values.of(expr);
    const sources = expandGlobs(root, toWords(value));
    const [first] = sources;
    if (first === undefined) throw new WorkProblem("fail", `\`${key}\` has no file to publish`);
    const [named, own] = [isList(value) ? undefined : normalise(toText(value)), fileName(key)];
    if (named === first) {
      const name = posix.basename(first);
      return release(first, name === own || !taken.has(name) ? name : `${own}/${name}`);
    }
    const base =
      named !== undefined && first.startsWith(`${named}/`)
        ? posix.resolve(root, named)
        : commonFolder(root, sources);
    const paths = sources.map((source) =>
      release(source, `${own}/${posix.relative(base, posix.resolve(root, source))}`),
    );
    return isList(value) ? paths : `${folder}/${own}`;
  });
  return { files, outputs };
}

function commonFolder(root: string, paths: readonly string[]): string {
  const resolved = paths.map((path) => posix.resolve(root, path));
  let common = posix.dirname(resolved[0] ?? "/");
  while (common !== "/" && !resolved.every((path) => path.startsWith(`${common}/`)))
    common = posix.dirname(common);
  return common;
}
