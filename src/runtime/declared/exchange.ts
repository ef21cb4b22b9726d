import type { AdapterHost, AdapterOutcome } from "../../plan/adapter.js";
import { evaluate } from "../../plan/expr.js";
import type { Declaration } from "../../plan/plan.js";
import { isList, isRecord, type Value, type ValueRecord } from "../../plan/value.js";
import { succeeded } from "../interpreter/verdicts.js";
import { WorkProblem } from "../problem.js";
import type { FedOptions } from "../process/adapter-host.js";
import { expandCommand } from "../process/command.js";
import type { Secrets } from "../process/secrets.js";
import { parseJson } from "../store/layout.js";
import { readAnswer } from "./answer.js";

const PROTOCOL = 1;
const MAX_ANSWER_CHARACTERS = 32_000_000;
const SHOWN_CHARACTERS = 600;
const NO_VALUES = { output: () => null, secret: () => "", files: () => [] };

/** Sends a declared adapter's command its request, and reads its answer. */
export async function exchange(
  declaration: Declaration,
  args: ValueRecord,
  host: AdapterHost,
  secrets: Secrets,
): Promise<AdapterOutcome> {
  const conceal = concealer(args, secrets);
  const { printed, exitCode } = await ask(declaration, args, host, conceal);
  const ending = exitCode === null ? "was ended by a signal" : `exited with code ${exitCode}`;
  if (exitCode === 126 || exitCode === 127)
    throw new WorkProblem(
      "error",
      `a program of its command is missing or cannot be run (exit code ${exitCode})`,
    );
  if (printed === "") throw new WorkProblem("error", `its command ${ending} and printed no answer`);
  const data = parseJson<Value>(printed);
  const outcome =
    data === undefined
      ? "it is not one JSON document; print all else to standard error"
      : readAnswer(data, declaration, host);
  if (typeof outcome === "string") return unusable(conceal(outcome), conceal(printed));
  if (succeeded(outcome.verdict) && exitCode !== 0)
    throw new WorkProblem("error", `its command says \`${outcome.verdict}\`, but ${ending}`);
  if (textsIn([outcome.outputs, outcome.read]).some((text) => conceal(text) !== text))
    throw new WorkProblem("fail", "its `outputs` or `read` hold a secret, so they cannot be kept");
  return JSON.parse(JSON.stringify(outcome), (name, value: unknown) =>
    typeof value === "string" && name !== "verdict" && name !== "severity" ? conceal(value) : value,
  ) as AdapterOutcome;
}

async function ask(
  { command }: Declaration,
  args: ValueRecord,
  host: AdapterHost,
  conceal: (text: string) => string,
): Promise<{ printed: string; exitCode: number | null }> {
  const { program, args: words, env } = expandCommand(command, (expr) => evaluate(expr, NO_VALUES));
  let printed = "";
  const options: FedOptions = {
    env,
    stdin: `${JSON.stringify({ protocol: PROTOCOL, args, root: host.root, workDir: host.workDir })}\n`,
    conceal,
    onStdout: (lines) => {
      if (printed.length + lines.length > MAX_ANSWER_CHARACTERS)
        throw new WorkProblem("error", `its answer is longer than ${MAX_ANSWER_CHARACTERS / 1e6} MB`);
      printed += lines;
    },
  };
  const { exitCode } = await host.exec(program, words, options);
  return { printed: printed.trim(), exitCode };
}

/** In the request a secret is escaped as JSON, and a command may print it so. */
function concealer(args: ValueRecord, secrets: Secrets): (text: string) => string {
  const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);
  const hidden = textsIn(args).filter((text) => secrets.mask(text) !== text);
  return (text) =>
    secrets.mask(
      hidden.reduce((rest, each) => rest.replaceAll(escaped(each), () => escaped(secrets.mask(each))), text),
    );
}

function textsIn(value: Value): string[] {
  if (isList(value) || isRecord(value)) return Object.values(value).flatMap(textsIn);
  return typeof value === "string" ? [value] : [];
}

function unusable(problem: string, printed: string): AdapterOutcome {
  const detail = printed.length > SHOWN_CHARACTERS ? `${printed.slice(0, SHOWN_CHARACTERS)}…` : printed;
  return {
    verdict: "error",
    summary: `its answer cannot be used: ${problem}`,
    findings: [{ severity: "error", message: "Its command printed this:", detail }],
    compared: 0,
    read: [],
    outputs: {},
  };
}
