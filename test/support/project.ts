import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { onTestFinished, vi } from "vitest";
import * as trellis from "../../src/api/index.js";
import { RunRecord } from "../../src/runtime/store/run-record.js";

export const REPOSITORY = join(import.meta.dirname, "../..");
export const BIN = join(REPOSITORY, "dist/command/trellis.cjs");

export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "trellis-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

type Options = trellis.LoadOptions & trellis.RunOptions;

/** A project in a temporary folder. Its commands can leave notes in `..`, which is no part of it. */
export class Project {
  readonly root = join(scratchFolder(), "project");

  constructor(
    source: string,
    files: Record<string, string> = {},
    private readonly adapters: trellis.Adapter[] = [],
  ) {
    for (const [path, text] of Object.entries({ "main.trellis": source, ...files })) this.write(path, text);
  }

  static copyOf(folder: string): Project {
    const project = new Project("");
    cpSync(join(REPOSITORY, folder), project.root, {
      recursive: true,
      filter: (path) => !path.endsWith("/.trellis"),
    });
    return project;
  }

  path(file: string): string {
    return join(this.root, file);
  }

  write(file: string, text: string | Uint8Array): void {
    mkdirSync(dirname(this.path(file)), { recursive: true });
    writeFileSync(this.path(file), text, { mode: String(text).startsWith("#!") ? 0o755 : 0o644 });
  }

  read(file: string): string {
    return readFileSync(this.path(file), "utf8");
  }

  edit(file: string, old: string, replacement: string): void {
    if (!this.read(file).includes(old)) throw new Error(`${file} does not hold ${old}`);
    this.write(
      file,
      this.read(file).replace(old, () => replacement),
    );
  }

  has(file: string): boolean {
    return existsSync(this.path(file));
  }

  remove(file: string): void {
    rmSync(this.path(file), { recursive: true, force: true });
  }

  /** The words that commands have appended to `../notes`. */
  notes(): string[] {
    return this.has("../notes") ? this.read("../notes").trim().split("\n") : [];
  }

  /** The path of the journal of a workflow's latest run. */
  journal(workflow = "w"): string {
    return `.trellis/runs/${this.read(`.trellis/latest/${workflow}`).trim()}/journal.jsonl`;
  }

  /** All that Trellis has stored, as one text. */
  state(): string {
    return readdirSync(this.path(".trellis"), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"))
      .join("\n");
  }

  appears(file: string): Promise<boolean> {
    return vi.waitUntil(() => this.has(file), { timeout: 60_000, interval: 10 });
  }

  load(options: Options = {}) {
    return trellis.load({ cwd: this.root, adapters: this.adapters, ...options });
  }

  async run(options: Options = {}) {
    return trellis.run(await this.load(options), options);
  }

  async verify(options: Options = {}) {
    return trellis.verify(await this.load(options), options);
  }

  async gate(id: string, options: Options = {}) {
    return trellis.gate(await this.load(options), id);
  }

  async approve(id: string, more: trellis.DecisionOptions = {}) {
    const options = { cwd: this.root, adapters: this.adapters, ...more };
    return trellis.approve(await trellis.propose(id, options), options);
  }

  /** Adds a record to the latest run, with a sound hash. */
  append(event: trellis.RunEvent, workflow = "w") {
    return RunRecord.latest(this.root, workflow)!.writing((run) => run.append(event));
  }

  cli(args: string | string[], env: Record<string, string> = {}) {
    return execa(process.execPath, [BIN, ...(typeof args === "string" ? args.split(" ") : args)], {
      cwd: this.root,
      env: { FORCE_COLOR: "0", ...env },
      stdin: "ignore",
      all: true,
      reject: false,
    });
  }

  async json(args: string, env: Record<string, string> = {}) {
    const { exitCode, stdout } = await this.cli(`${args} --format json`, env);
    return { exitCode, ...JSON.parse(stdout) };
  }
}

export function statuses({ steps }: Pick<trellis.RunSummary, "steps">): Record<string, string> {
  return Object.fromEntries(steps.map(({ id, status }) => [id, status]));
}

export function checkOf({ steps }: Pick<trellis.RunSummary, "steps">, id: string): trellis.CheckSummary {
  return steps.flatMap(({ checks = [] }) => checks).find((check) => check.id === id)!;
}

export function stepOf({ steps }: Pick<trellis.RunSummary, "steps">, id: string): trellis.StepSummary {
  return steps.find((step) => step.id === id)!;
}

/** A zombie has ended, though nobody has collected it. */
export async function isAlive(pid: string): Promise<boolean> {
  const { stdout } = await execa("ps", ["-o", "stat=", "-p", pid.trim()], { reject: false });
  return stdout.trim() !== "" && !stdout.includes("Z");
}
