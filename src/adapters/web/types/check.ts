import { rmSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import JSON5 from "json5";
import type { AdapterHost } from "../../../plan/adapter.js";
import { isList, toRecord, toText, type Value, type ValueRecord } from "../../../plan/value.js";
import { invalidCall, toolBroke, type Judgement } from "../../outcome.js";
import { isAtLeast, readText, requireInstalled } from "../installed.js";
import { Site } from "../site.js";
import { judgeAccount, reconciled } from "../verdict.js";
import { statOf } from "../../stat.js";
import { readTscOutput } from "./output.js";
import { copySources } from "./scratch-copy.js";

export async function checkTypes(args: ValueRecord, host: AdapterHost, read: string[]): Promise<Judgement> {
  const site = new Site(args, host);
  const config = findConfig(args, site);
  const program = toText(args["compiler"] ?? "tsc");
  const { path } = requireInstalled(program, site.folder);
  const forcesCheck = isAtLeast(requireInstalled("tsc", site.folder), 5, 6) ? ["--noCheck", "false"] : [];
  const scratch = join(host.workDir, "scratch");
  const project = relative(site.root, config);
  try {
    // Only `--build` follows references, and it must emit for that, so it runs in a copy.
    const [cwd, mode] = hasReferences(config)
      ? [copySources(site.root, scratch), ["--build", `./${project}`, "--force", "--listEmittedFiles"]]
      : [site.root, ["--project", `./${project}`, ...emittingNothing(scratch)]];
    const flags = [...mode, ...forcesCheck, "--listFiles", "--pretty", "false"];
    const ran = await site.run(path, flags, { cwd, keepsStdout: true });
    const account = readTscOutput(ran.stdout, cwd);
    for (const path of [project, ...account.read]) read.push(path);
    if (ran.exitCode !== 0 && account.findings.length === 0)
      throw toolBroke(program, ran.exitCode, ran.output);
    return judgeAccount(reconciled(account, ran, program, "file"), "file");
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** An incremental project writes its state even with `--noEmit`, and trusts what it finds there. */
function emittingNothing(stateFile: string): string[] {
  return ["--noEmit", "--emitDeclarationOnly", "false", "--incremental", "--tsBuildInfoFile", stateFile];
}

function findConfig(args: ValueRecord, site: Site): string {
  const given = toText(args["tsconfig"] ?? null);
  const place = given === "" ? site.folder : resolve(site.root, given);
  const config = statOf(place)?.isDirectory() ? join(place, "tsconfig.json") : place;
  if (statOf(config)) return config;
  throw invalidCall(
    `There is no ${site.shown(config)}. Set \`dir\` or \`tsconfig\`; in std.web, \`compiler = "none"\` is for a project with no types.`,
  );
}

/** `references` is never inherited. The compiler reports a file that cannot be read. */
function hasReferences(config: string): boolean {
  const text = readText(config);
  try {
    const { references } = toRecord(JSON5.parse<Value>(text));
    return isList(references) && references.length > 0;
  } catch {
    return text.includes("references");
  }
}
