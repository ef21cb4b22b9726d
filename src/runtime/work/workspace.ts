import { join } from "node:path";
import type { Adapter } from "../../plan/adapter.js";
import type { Cluster, Evidence, Manifest } from "../../plan/journal.js";
import type { AdapterWork, Check, Plan, Policy } from "../../plan/plan.js";
import { toWords, type ValueRecord } from "../../plan/value.js";
import { declaredAdapter } from "../declared/adapter.js";
import type { Engine, Workers } from "../engine.js";
import { isAmong } from "../files/globs.js";
import { WorkTree } from "../files/work-tree.js";
import type { RunState } from "../interpreter/state.js";
import { succeeded } from "../interpreter/verdicts.js";
import { WorkProblem } from "../problem.js";
import type { Secrets } from "../process/secrets.js";
import { Toolbox } from "../process/tools.js";
import { Archive } from "../store/archive.js";
import { Cache } from "../store/cache.js";
import { PATHS } from "../store/layout.js";
import type { RunRecord } from "../store/run-record.js";

export interface Surroundings {
  readonly root: string;
  readonly adapters: readonly Adapter[];
  readonly secrets: Secrets;
  /** Cancels the run. */
  readonly signal: AbortSignal;
  /** Adapters are part of Trellis, so results belong to its version. */
  readonly version: string;
  /** No `version` command is run, and each is taken to print what it did. Never set for a run. */
  readonly assumesVersions?: boolean;
  /** Set in a release job. */
  readonly elsewhere?: Elsewhere;
  /** Set while a command works on a run that has a cluster. */
  readonly engine?: Engine;
  treeRules(): Promise<TreeRules>;
  connect(cluster: Cluster): Promise<Engine>;
}

/** Checks that ran on another machine. Their files are hashed here, their tools are not asked, and none runs again. */
export interface Elsewhere {
  readonly checks: ReadonlySet<string>;
  readonly platform: string;
  readonly arch: string;
}

/** What holds for the tasks of one work tree, beside the plan. */
export interface TreeRules {
  readonly policies: readonly Policy[];
  readonly checks: readonly Check[];
}

/** What a check or a gate gave. */
export interface Product {
  readonly outputs: ValueRecord;
  readonly files: Manifest;
  readonly leftOver?: Evidence["leftOver"];
}

/** One run on one machine: what every piece of its work needs. */
export class Workspace {
  readonly tree: WorkTree;
  readonly cache: Cache;
  readonly archive: Archive;
  readonly toolbox: Toolbox;
  readonly plan: Plan;
  readonly state: RunState;
  /** The phases that hold a command with `outputs`. */
  readonly writers: bigint;
  private readonly declaredOutputs: readonly (readonly string[])[];

  constructor(
    readonly run: RunRecord,
    readonly surroundings: Surroundings,
  ) {
    const { root, signal } = surroundings;
    this.tree = new WorkTree(root, join(root, PATHS.spareGit));
    this.cache = new Cache(root);
    this.archive = new Archive(root);
    this.toolbox = new Toolbox(root, signal);
    this.plan = run.plan;
    this.state = run.state;
    const writing = [...run.state.index.checks.values()].flatMap(({ check: { work }, phase }) =>
      work.kind === "command"
        ? Object.values(work.outputs).map((globs) => ({ phase, globs: toWords(globs) }))
        : [],
    );
    this.writers = run.state.index.ancestry.maskOf(writing.map(({ phase }) => phase.id));
    this.declaredOutputs = writing.map(({ globs }) => globs);
  }

  get root(): string {
    return this.surroundings.root;
  }

  /** Those that take a check or an action, unless it runs here. */
  workersFor(id: string): Workers | undefined {
    const workers = this.surroundings.engine?.workers;
    return workers?.takes(id, this) ? workers : undefined;
  }

  adapter({ adapter: name, declared }: AdapterWork): Adapter {
    if (declared) return declaredAdapter(name, declared, this.surroundings.secrets);
    const adapter = this.surroundings.adapters.find(({ signature }) => signature.name === name);
    if (!adapter) throw new WorkProblem("error", `this Trellis has no adapter \`${name}\``);
    return adapter;
  }

  product(id: string): Product {
    const [gate, check] = [this.state.gates.get(id), this.state.checks.get(id)];
    if (gate?.open) return { outputs: gate.outputs, files: gate.published };
    if (check?.evidence && succeeded(check.verdict))
      return { outputs: check.outputs, files: check.evidence.written, leftOver: check.evidence.leftOver };
    throw new WorkProblem("fail", `it reads an output of ${id}, which did not pass`);
  }

  /** What a command with no `inputs` belongs to. */
  async wholeTree(): Promise<string[]> {
    return (await this.tree.allFiles()).filter((path) => !this.isDeclaredOutput(path));
  }

  isDeclaredOutput(path: string): boolean {
    return this.declaredOutputs.some((globs) => isAmong(globs, path));
  }
}
