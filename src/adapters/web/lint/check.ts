import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { AdapterHost } from "../../../plan/adapter.js";
import { counted } from "../../../plan/counted.js";
import { toText, toWords, type ValueRecord } from "../../../plan/value.js";
import { invalidCall, judge, toolBroke, type Judgement } from "../../outcome.js";
import { requireInstalled, upward } from "../installed.js";
import type { ToolCall } from "../scripts.js";
import { Site } from "../site.js";
import { joined, reconciled, Unreadable, type Account } from "../verdict.js";
import { LINTER_NAMES, LINTERS, type Linter, type LinterName } from "./linters.js";
import { readLintScript } from "./script.js";

type LintCall = ToolCall<LinterName>;

export function lintWithEslint(args: ValueRecord, host: AdapterHost): Promise<Judgement> {
  return lint(
    [{ program: "eslint", args: toWords(args["args"] ?? null), variables: {} }],
    new Site(args, host),
  );
}

export function lintAsProject(args: ValueRecord, host: AdapterHost): Promise<Judgement> {
  const site = new Site(args, host);
  const script = toText(args["script"] ?? null);
  const chosen = LINTER_NAMES.filter((name) => name === args["linter"]);
  const { calls, notRun } = readLintScript(script, site.scripts(), chosen);
  const note = notRun.length > 0 ? ` (not run: ${notRun.join(", ")})` : "";
  if (calls.length > 0) return lint(calls, site, note);
  const programs = chosen.length > 0 ? chosen : configuredLinters(site);
  if (programs.length > 0)
    return lint(
      programs.map((program) => ({ program, args: LINTERS[program].defaultArgs, variables: {} })),
      site,
      note,
    );
  throw invalidCall(
    `No \`${script}\` script calls ESLint, oxlint or Biome, and none has a configuration file. Set \`linter\` to one; in std.web, also to "none", or give \`lint_command\`.`,
  );
}

async function lint(calls: readonly LintCall[], site: Site, note = ""): Promise<Judgement> {
  const [accounts, examined] = [new Array<Account>(), new Array<string>()];
  for (const call of calls) {
    const account = await runLinter(call, site);
    accounts.push(account);
    examined.push(
      call.program === "biome" ? "biome" : `${call.program} on ${counted(account.count, "file")}`,
    );
  }
  const { findings, count } = joined(accounts);
  return judge(findings, count, examined.join(", ") + note);
}

async function runLinter({ program, args, variables }: LintCall, site: Site): Promise<Account> {
  const linter = LINTERS[program];
  const { path } = requireInstalled(program, site.folder);
  // With no `--cache`, ESLint deletes the cache that it finds.
  const cache = program === "eslint" ? ["--cache-location", join(site.host.workDir, "cache")] : [];
  const words = [...readOnly(args, linter), ...linter.addedArgs, ...cache];
  const ran = await site.run(path, words, { env: variables, keepsStdout: true });
  try {
    return reconciled(linter.read(ran, site), ran, program, "file");
  } catch (error) {
    throw error instanceof Unreadable
      ? toolBroke(program, ran.exitCode, `${ran.stdout}\n${ran.output}`)
      : error;
  }
}

function readOnly(args: readonly string[], { droppedFlags, droppedOptions }: Linter): string[] {
  return args.filter(
    (arg, index) =>
      !droppedFlags.test(arg) &&
      !droppedOptions.includes(arg.split("=")[0] ?? "") &&
      !droppedOptions.includes(args[index - 1] ?? ""),
  );
}

/** Those of the nearest folder that has any, up to the repository's top. */
function configuredLinters({ folder }: Site): LinterName[] {
  for (const each of upward(folder)) {
    const names = readdirSync(each);
    const found = LINTER_NAMES.filter((program) =>
      names.some((name) => LINTERS[program].configFile.test(name)),
    );
    if (found.length > 0 || names.includes(".git")) return found;
  }
  return [];
}
