import { accessSync, constants } from "node:fs";
import { resolve } from "node:path";
import type { Tool } from "../../plan/adapter.js";
import { statOf } from "../files/walk.js";
import { WorkProblem } from "../problem.js";
import { CappedText } from "./capped-text.js";
import { spawn, type Invocation } from "./spawn.js";
import { withTimeout } from "./timeout.js";

const PROBE_TIMEOUT_MS = 60_000;

const INSTALLERS = [
  { manager: "apt", program: "apt-get", command: "sudo apt-get install" },
  { manager: "dnf", program: "dnf", command: "sudo dnf install" },
  { manager: "brew", program: "brew", command: "brew install" },
] as const;

/** Where the shell would find a program. */
export function findProgram(
  name: string,
  cwd: string,
  searchPath = process.env["PATH"] ?? "",
): string | undefined {
  const candidates = name.includes("/")
    ? [resolve(cwd, name)]
    : searchPath.split(":").map((folder) => resolve(cwd, folder, name));
  return candidates.find((path) => {
    try {
      if (!statOf(path)?.isFile()) return false;
      accessSync(path, constants.X_OK);
      return true;
    } catch {
      return false;
    }
  });
}

/** How to install a tool, with this machine's package manager if that has it. */
function installAdvice({ packages }: Tool): string {
  if (typeof packages === "string") return packages;
  const searchPath = `${process.env["PATH"]}:/usr/bin:/opt/homebrew/bin`;
  const { manager, command } =
    INSTALLERS.find(({ program }) => findProgram(program, "/", searchPath)) ?? INSTALLERS[0];
  return `Install it with: ${command} ${packages[manager]}`;
}

/** Tells which tools are here, asking each once. */
export class Toolbox {
  private readonly versions = new Map<string, Promise<string>>();
  private readonly identities = new Map<string, string | undefined>();

  constructor(
    private readonly root: string,
    private readonly signal: AbortSignal,
  ) {}

  /** Forgets all, since an action may have installed something. */
  reset(): void {
    this.versions.clear();
    this.identities.clear();
  }

  async toolVersion(tool: Tool): Promise<string> {
    if (!findProgram(tool.program, this.root)) {
      throw new WorkProblem("error", `\`${tool.program}\` is not installed. ${installAdvice(tool)}`);
    }
    if (tool.statesNoVersion) return this.identity(tool.program, this.root, undefined) ?? "";
    const invocation = { program: tool.program, args: tool.versionArgs, cwd: this.root, env: {} };
    return (
      (await this.printedVersion(invocation, [tool.program, ...tool.versionArgs].join(" "))).split("\n")[0] ??
      ""
    );
  }

  printedVersion(invocation: Invocation, shown: string): Promise<string> {
    const key = JSON.stringify(invocation);
    const version = this.versions.get(key) ?? this.probe(invocation, shown);
    this.versions.set(key, version);
    return version;
  }

  /** Stands in for the version of a program that states none: it changes when the file is replaced. */
  identity(name: string, cwd: string, searchPath: string | undefined): string | undefined {
    const key = `${name}\0${cwd}\0${searchPath}`;
    if (!this.identities.has(key)) {
      const path = findProgram(name, cwd, searchPath);
      const stats = path === undefined ? undefined : statOf(path);
      this.identities.set(key, stats && `${stats.size} bytes of ${stats.mtime.toISOString()}`);
    }
    return this.identities.get(key);
  }

  private async probe(invocation: Invocation, shown: string): Promise<string> {
    const streams = { stdout: new CappedText(), stderr: new CappedText() };
    const { exitCode } = await withTimeout(
      PROBE_TIMEOUT_MS,
      this.signal,
      new WorkProblem("error", `\`${shown}\` did not end`),
      (signal) => spawn(invocation, { signal, onOutput: (lines, stream) => streams[stream].append(lines) }),
    );
    const printed = `${streams.stdout.toString()}${streams.stderr.toString()}`.trim();
    if (exitCode === 0 && printed !== "") return printed;
    const said = printed === "" ? "" : `: ${printed.split("\n")[0]}`;
    throw new WorkProblem(
      "error",
      `\`${shown}\` should print a version, but ${exitCode === 0 ? "printed nothing" : "failed"}${said}`,
    );
  }
}
