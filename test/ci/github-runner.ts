/** Plays GitHub Actions: shell steps run for real, and each action is stood in for. */
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import {
  bash,
  copyAsArtifact,
  filesIn,
  write,
  type JobResult,
  type Origin,
  type Twist,
  type Variables,
} from "./support.js";

export interface GithubStep {
  name?: string;
  id?: string;
  if?: string;
  run?: string;
  uses?: string;
  env?: Variables;
  with?: Record<string, string | boolean | number>;
}

export interface GithubJob {
  name: string;
  if?: string;
  needs?: string | string[];
  env?: Variables;
  outputs?: Variables;
  defaults?: { run: { "working-directory"?: string } };
  steps: GithubStep[];
}

export interface GithubWorkflow {
  permissions: object;
  env: Variables;
  jobs: Record<string, GithubJob>;
}

export const EVENTS = {
  push: { event_name: "push", ref_type: "branch" },
  "pull request": { event_name: "pull_request", ref_type: "branch" },
  "merge queue": { event_name: "merge_group", ref_type: "branch" },
  tag: { event_name: "push", ref_type: "tag" },
} as const;

/** The operators that the pipelines use mean the same in JavaScript. */
function evaluate(expression: string, context: object, hasFailed = false): unknown {
  const code = expression.replace(/'((?:[^']|'')*)'|\w+\(\)|[a-z_][\w.-]*/gi, (token, text?: string) => {
    if (text !== undefined) return JSON.stringify(text.replaceAll("''", "'"));
    const functions: Record<string, boolean> = {
      "always()": true,
      "cancelled()": false,
      "success()": !hasFailed,
    };
    const value = token
      .split(".")
      .reduce<unknown>((at, key) => (at as Record<string, unknown> | undefined)?.[key], context);
    return JSON.stringify(functions[token] ?? value ?? "");
  });
  // oxlint-disable-next-line typescript/no-implied-eval
  return (new Function(`return ${code}`) as () => unknown)();
}

export function expand(text: string, context: object): string {
  return text.replace(/\$\{\{((?:'[^']*'|[^'])*?)\}\}/g, (_all, expression: string) =>
    String(evaluate(expression, context)),
  );
}

function holds(condition: string | undefined, context: object, hasFailed: boolean): boolean {
  const bare = condition?.replace(/^\$\{\{(.*)\}\}$/, "$1") ?? "success()";
  return Boolean(evaluate(bare.includes("()") ? bare : `success() && (${bare})`, context, hasFailed));
}

export class GithubRun {
  readonly workflow: GithubWorkflow;
  readonly needs: Record<string, { result: string; outputs?: Variables }> = {};
  readonly artifacts: string;
  isFork = false;

  constructor(
    private readonly origin: Origin,
    pipeline: string,
    private readonly event: keyof typeof EVENTS,
    private readonly secrets: Variables = {},
    readonly cache = origin.newFolder(),
  ) {
    this.workflow = parse(pipeline) as GithubWorkflow;
    this.artifacts = origin.newFolder();
  }

  get context() {
    const github = {
      ...EVENTS[this.event],
      run_id: 7,
      run_attempt: 1,
      token: "job-token",
      event: { repository: { fork: this.isFork } },
    };
    return { github, needs: this.needs, secrets: this.secrets, runner: { os: "Linux" } };
  }

  async job(
    id: string,
    { variables, meddle, stopsAtFailure }: Twist = {},
    machine = this.origin.machine(),
  ): Promise<JobResult & { summary: string }> {
    const job = this.workflow.jobs[id]!;
    const steps: Record<string, { outputs: Variables }> = {};
    const context = { ...this.context, steps };
    const expanded = (values: object = {}): Variables =>
      Object.fromEntries(
        Object.entries(values).map(([name, value]) => [name, expand(String(value), context)]),
      );
    const temp = this.origin.newFolder();
    const read = (name: string): string =>
      existsSync(join(temp, name)) ? readFileSync(join(temp, name), "utf8") : "";
    const pairs = (name: string): Variables =>
      Object.fromEntries(
        Array.from(read(name).matchAll(/^(\w+)=(.*)$/gm), ([, key, value]) => [key!, value!]),
      );
    let [workspace, log, hasFailed] = [temp, "", false];
    const isBehindFailure = [job.needs ?? []].flat().some((need) => this.needs[need]?.result !== "success");
    const runs = holds(job.if, context, isBehindFailure);
    write(join(temp, "event"), JSON.stringify(context.github.event));
    for (const step of runs ? job.steps : []) {
      if (!holds(step.if, context, hasFailed) || (hasFailed && stopsAtFailure)) continue;
      if (step.name === "Verify" || step.name === "Release") meddle?.(workspace);
      if (step.uses?.startsWith("actions/checkout@")) workspace = this.origin.clone();
      else if (step.uses) hasFailed = !this.standIn(step.uses, expanded(step.with), workspace) || hasFailed;
      if (step.run === undefined) continue;
      const { passed, log: printed } = await bash(
        step.run,
        join(workspace, job.defaults?.run["working-directory"] ?? ""),
        {
          ...machine,
          PATH: read("path").replaceAll("\n", ":") + machine["PATH"],
          ...this.predefined(temp),
          ...pairs("env"),
          ...expanded({ ...this.workflow.env, ...job.env, ...step.env }),
          ...variables,
        },
      );
      if (step.id) steps[step.id] = { outputs: pairs("output") };
      log += printed;
      hasFailed ||= !passed;
    }
    const result = runs ? (hasFailed ? "failure" : "success") : "skipped";
    this.needs[id] = { result, outputs: expanded(job.outputs) };
    return { result, log, workspace, summary: read("summary") };
  }

  private predefined(temp: string): Variables {
    return {
      GITHUB_ACTIONS: "true",
      GITHUB_EVENT_NAME: EVENTS[this.event].event_name,
      GITHUB_REF_TYPE: EVENTS[this.event].ref_type,
      GITHUB_REPOSITORY: "team/board",
      GITHUB_RUN_ID: "7",
      GITHUB_RUN_ATTEMPT: "1",
      GITHUB_SHA: this.origin.head,
      GITHUB_EVENT_PATH: join(temp, "event"),
      GITHUB_ENV: join(temp, "env"),
      GITHUB_PATH: join(temp, "path"),
      GITHUB_OUTPUT: join(temp, "output"),
      GITHUB_STEP_SUMMARY: join(temp, "summary"),
      RUNNER_TEMP: temp,
    };
  }

  /** Gives whether the action passed. */
  private standIn(uses: string, inputs: Variables, workspace: string): boolean {
    const [path, artifact] = [
      join(workspace, inputs["path"] ?? ""),
      join(this.artifacts, inputs["name"] ?? ""),
    ];
    switch (uses.split("@")[0]) {
      case "actions/setup-node":
        return true;
      case "actions/cache/restore":
        if (filesIn(this.cache).length > 0) cpSync(this.cache, path, { recursive: true });
        return true;
      case "actions/cache/save":
        if (existsSync(path)) cpSync(path, this.cache, { recursive: true });
        return true;
      case "actions/upload-artifact": {
        const files = inputs["include-hidden-files"] === "true" ? filesIn(path) : [];
        if (files.length === 0 || files.some((name) => /["<>|*?:\r\n]/.test(name))) return false;
        copyAsArtifact(path, artifact);
        return true;
      }
      case "actions/download-artifact":
        if (existsSync(artifact)) copyAsArtifact(artifact, path);
        return existsSync(artifact);
      default:
        throw new Error(`Nothing stands in for ${uses}`);
    }
  }
}
