import { basename, join, resolve } from "node:path";
import type { AdapterHost } from "../../../plan/adapter.js";
import { mapValues, toRecord, toText, toWords, type ValueRecord } from "../../../plan/value.js";
import { Halt, invalidCall, type Judgement } from "../../outcome.js";
import { findProgram } from "../installed.js";
import { Site } from "../site.js";
import { joined, judgeAccount, reconciled } from "../verdict.js";
import { readJunit } from "./junit.js";
import { readSarif } from "./sarif.js";
import { noReport, reading, stampsAt, textOfReport, type Reader } from "./written.js";

interface Format {
  readonly read: Reader;
  readonly noun: string;
  readonly fileName: string;
  /** The files of a folder that are reports. */
  readonly named: RegExp;
}

const PLACEHOLDER = "{report}";

/** Interpreters, each with the options after which an argument is code. The compiler cannot see values go there. */
const INLINE_CODE = [
  [/^(?:ba|da|z|k)?sh$/, /^-[a-z]*c[a-z]*$/],
  [/^(?:node|tsx|bun)$/, /^(?:-[ep]+|--eval|--print)(?:=|$)/],
  [/^python[\d.]*$/, /^-[A-Za-z]*c/],
  [/^(?:npx|npm)$/, /^(?:-c|--call)(?:=|$)/],
] as const;

export function checkJunit(args: ValueRecord, host: AdapterHost): Promise<Judgement> {
  return check({ read: readJunit, noun: "test", fileName: "report.xml", named: /\.xml$/i }, args, host);
}

export function checkSarif(args: ValueRecord, host: AdapterHost): Promise<Judgement> {
  return check(
    { read: readSarif, noun: "run", fileName: "report.sarif", named: /\.sarif(?:\.json)?$/i },
    args,
    host,
  );
}

async function check(format: Format, args: ValueRecord, host: AdapterHost): Promise<Judgement> {
  const site = new Site(args, host);
  const command = toWords(args["command"] ?? null);
  const program = programOf(command, site);
  const variables = mapValues(toRecord(args["variables"]), toText);
  const stated = toText(args["report"] ?? null);
  const path = stated === "" ? join(host.workDir, format.fileName) : resolve(host.root, stated);
  const prints =
    stated === "" && ![...command, ...Object.values(variables)].some((text) => text.includes(PLACEHOLDER));
  const filled = (text: string): string => text.split(PLACEHOLDER).join(path);

  const before = stampsAt(path, format.named);
  const ran = await site.run(program, command.slice(1).map(filled), {
    env: mapValues(variables, filled),
    keepsStdout: prints,
  });
  const written = [...stampsAt(path, format.named)].flatMap(([file, stamp]) =>
    before.get(file) === stamp ? [] : file,
  );

  const who = `\`${command[0]}\``;
  if (prints ? ran.stdout.trim() === "" : written.length === 0)
    throw noReport(who, ran, before.size > 0 ? `What is at ${stated} is from before.` : "");
  const texts = (): string[] => (prints ? [ran.stdout] : written.map(textOfReport));
  const shown = { ...ran, output: ran.stdout + ran.output };
  const account = reading(who, shown, () => joined(texts().map((text) => format.read(text, site))));
  return judgeAccount(reconciled(account, ran, who, format.noun), format.noun);
}

function programOf(command: readonly string[], site: Site): string {
  const [name = ""] = command;
  if (name === "") throw invalidCall("`command` names no program.");
  if (holdsCode(command))
    throw invalidCall(
      "`command` gives code to an interpreter. Put that code in a script, and name the script.",
    );
  const path = findProgram(name, site.folder);
  if (path !== undefined) return path;
  const advice = /\s/.test(name)
    ? "Give the program and each argument as an element of its own."
    : "Install it in the project's `node_modules` or `.venv`, or put it on PATH.";
  throw new Halt("error", `\`${name}\` is not installed`, [
    { severity: "error", message: `\`${name}\` was not found. ${advice}` },
  ]);
}

function holdsCode(command: readonly string[]): boolean {
  return command.some((word, at) => {
    const [, flag] = INLINE_CODE.find(([program]) => program.test(basename(word))) ?? [];
    const rest = command.slice(at + 1);
    const script = rest.findIndex((arg) => !arg.startsWith("-"));
    return flag && rest.slice(0, script < 0 ? undefined : script).some((arg) => flag.test(arg));
  });
}
