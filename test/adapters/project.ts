import { mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { builtinAdapters } from "../../src/adapters/index.js";
import type { AdapterHost, AdapterOutcome } from "../../src/plan/adapter.js";
import { mapValues, toText, type ValueRecord } from "../../src/plan/value.js";
import { adapterHost } from "../../src/runtime/process/adapter-host.js";
import { scratchFolder } from "../support/project.js";

export type Files = Readonly<Record<string, string>>;

/** A project in a temporary folder, on which adapters run with the real tools. */
export class Project {
  readonly root: string;
  /** The programs that were run, in order. */
  readonly programs: string[] = [];

  constructor(
    private readonly files: Files,
    folder = "project",
  ) {
    this.root = path.join(scratchFolder(), folder);
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(path.dirname(path.join(this.root, name)), { recursive: true });
      writeFileSync(path.join(this.root, name), text);
    }
  }

  /** By default the top is `top`, libraries are in vendor/, and sources and scenarios are the files with such an ending, outside tb/. */
  run(name: string, args: ValueRecord = {}): Promise<AdapterOutcome> {
    const adapter = builtinAdapters.find(({ signature }) => signature.name === name)!;
    const ending = (pattern: RegExp) => Object.keys(this.files).filter((file) => pattern.test(file));
    const given: ValueRecord = {
      top: "top",
      sources: ending(/^(?!tb\/|vendor\/).*\.(s?v|vhd)$/),
      scenarios: ending(/\.(csv|json5)$/),
      libraries: ending(/^vendor\//),
      ...args,
    };
    return adapter.run(
      mapValues(adapter.signature.args, (argument, key) => given[key] ?? argument.default ?? null),
      this.host(),
    );
  }

  /** Synthesizes, then runs the scenarios on the netlist. */
  async replay(args: ValueRecord = {}): Promise<AdapterOutcome> {
    const synth = await this.run("yosys.synth", args);
    const netlist = synth.outputs["netlist"];
    return netlist === undefined ? synth : this.run("icarus.netlist", { ...args, netlist: toText(netlist) });
  }

  read(file: string): string {
    return readFileSync(path.resolve(this.root, file), "utf8");
  }

  /** Everything in and beside the project, less the work folders. */
  listing(): string[] {
    return readdirSync(path.dirname(this.root), { recursive: true, encoding: "utf8" })
      .filter((file) => !file.includes(".trellis"))
      .sort();
  }

  host(): AdapterHost {
    mkdirSync(path.join(this.root, ".trellis"), { recursive: true });
    const workDir = mkdtempSync(path.join(this.root, ".trellis", "work-"));
    const host = adapterHost(this.root, workDir, {
      signal: new AbortController().signal,
      onOutput: () => {},
    });
    return {
      ...host,
      exec: (program, args, options) => {
        this.programs.push(program);
        return host.exec(program, args, options);
      },
    };
  }
}

/** The verdict with the findings behind it, so that a failed expectation shows why. */
export function told({ verdict, findings }: AdapterOutcome): string {
  const lines = findings.map(({ severity, file, line, message }) => `${severity} ${file}:${line} ${message}`);
  return [verdict, ...lines].join("\n");
}

export function filesIn(folder: string): Files {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
    /^[^.].*\.(s?vh?|csv|json5)$/.test(name),
  );
  return Object.fromEntries(names.map((name) => [name, readFileSync(path.join(folder, name), "utf8")]));
}
