import { realpathSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";
import type { AdapterHost, ExecOptions, ExecResult } from "../../plan/adapter.js";
import { isRecord, toRecord, toText, type Value, type ValueRecord } from "../../plan/value.js";
import { Halt, invalidCall } from "../outcome.js";
import { statOf } from "../stat.js";
import { folderOf, readText, searchPath } from "./installed.js";

/** No watching, no prompt, no new snapshot, no download and no bytecode in the work tree. */
const UNATTENDED = {
  CI: "true",
  NO_COLOR: "1",
  FORCE_COLOR: undefined,
  PYTHONDONTWRITEBYTECODE: "1",
  npm_config_yes: "false",
  // Under this, `node --test` takes itself for the child of another and runs nothing.
  NODE_TEST_CONTEXT: undefined,
};

export interface Ran extends ExecResult {
  /** Whole, but only where it was asked for. */
  readonly stdout: string;
}

/** The folder that a check's tool runs in. */
export class Site {
  /** Both are real paths, as tools print them. */
  readonly root: string;
  readonly folder: string;

  constructor(
    args: ValueRecord,
    readonly host: AdapterHost,
  ) {
    const folder = folderOf(args, host.root);
    if (!statOf(folder)?.isDirectory())
      throw invalidCall(`\`${toText(args["folder"] ?? null)}\` is no folder.`);
    this.root = realpathSync(host.root);
    this.folder = realpathSync(folder);
  }

  /** A path or `file:` URL that a tool gave, as a finding names it. */
  shown(path: string): string {
    return relative(this.root, resolve(this.folder, pathOf(path))) || ".";
  }

  /** The same, if it is one of the project's own files. */
  ownFile(path: string): string | undefined {
    const shown = this.shown(path);
    const isOwn = !/^\.\.\/|(?:^|\/)(?:node_modules|site-packages|\.trellis)\//.test(shown);
    return isOwn && statOf(join(this.root, shown))?.isFile() ? shown : undefined;
  }

  /** The scripts of the folder's `package.json`; none if there is no such file. */
  scripts(): Readonly<Record<string, string>> {
    const path = join(this.folder, "package.json");
    if (!statOf(path)) return {};
    try {
      const manifest = JSON.parse(readText(path)) as Value;
      const scripts = Object.entries(toRecord(isRecord(manifest) ? manifest["scripts"] : undefined));
      return Object.fromEntries(
        scripts.filter((entry): entry is [string, string] => typeof entry[1] === "string"),
      );
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      const finding = { severity: "error", file: this.shown(path), message: error.message } as const;
      throw new Halt("fail", "package.json is not JSON", [finding]);
    }
  }

  async run(
    program: string,
    args: readonly string[],
    {
      env,
      cwd = this.folder,
      keepsStdout,
    }: Pick<ExecOptions, "env" | "cwd"> & { keepsStdout?: boolean } = {},
  ): Promise<Ran> {
    const pieces: string[] = [];
    const { exitCode, output } = await this.host.exec(program, args, {
      cwd,
      env: { ...UNATTENDED, PATH: searchPath(this.folder), ...env },
      onStdout: keepsStdout ? (lines) => void pieces.push(lines) : undefined,
    });
    return { exitCode, output: stripVTControlCharacters(output), stdout: pieces.join("") };
  }
}

function pathOf(text: string): string {
  try {
    return text.startsWith("file:") ? fileURLToPath(text) : text;
  } catch {
    return text;
  }
}
