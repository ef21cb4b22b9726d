/** Plays GitLab CI: a job's script runs for real, in one shell. */
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { bash, copyAsArtifact, type JobResult, type Origin, type Twist, type Variables } from "./support.js";

interface Rule {
  if: string;
  when?: string;
  variables?: Variables;
}

export interface GitlabJob {
  rules: Rule[];
  when?: string;
  needs?: object[];
  environment?: string;
  variables: Record<string, string | { value: string; expand: boolean }>;
  cache: { paths?: string[] };
  before_script: string[];
  script: string[];
  artifacts: { when: string; paths: string[] };
}

export const SOURCES = {
  push: { CI_PIPELINE_SOURCE: "push", CI_COMMIT_BRANCH: "work" },
  "push to a merge request's branch": {
    CI_PIPELINE_SOURCE: "push",
    CI_COMMIT_BRANCH: "work",
    CI_OPEN_MERGE_REQUESTS: "team/board!1",
  },
  "run by hand on that branch": {
    CI_PIPELINE_SOURCE: "web",
    CI_COMMIT_BRANCH: "work",
    CI_OPEN_MERGE_REQUESTS: "team/board!1",
  },
  "pull request": {
    CI_PIPELINE_SOURCE: "merge_request_event",
    CI_MERGE_REQUEST_IID: "1",
    CI_OPEN_MERGE_REQUESTS: "team/board!1",
  },
  tag: { CI_PIPELINE_SOURCE: "push", CI_COMMIT_TAG: "v1" },
} as const;

function ruleFor(rules: readonly Rule[], variables: Variables): Rule | undefined {
  const isTrue = (term: string): boolean => {
    const [, name = "", wanted] = /^\$(\w+)(?: == "(.*)")?$/.exec(term)!;
    return wanted === undefined ? Boolean(variables[name]) : variables[name] === wanted;
  };
  const rule = rules.find((each) => each.if.split(" || ").some((all) => all.split(" && ").every(isTrue)));
  return rule?.when === "never" ? undefined : rule;
}

export class GitlabRun {
  private readonly config: Record<string, GitlabJob>;
  readonly artifacts: string;

  constructor(
    private readonly origin: Origin,
    pipeline: string,
    private readonly source: keyof typeof SOURCES,
    private readonly secrets: Variables = {},
    readonly cache = origin.newFolder(),
  ) {
    this.config = parse(pipeline, { version: "1.1" }) as Record<string, GitlabJob>;
    this.artifacts = origin.newFolder();
  }

  definition(id: string): [name: string, job: GitlabJob] {
    return Object.entries(this.config).find(([name]) => name.startsWith(`${id}:`))!;
  }

  /** The rule that puts the job into this pipeline. */
  rule(id: string): Rule | undefined {
    const variables = SOURCES[this.source];
    return (
      ruleFor(this.config["workflow"]!.rules, variables) && ruleFor(this.definition(id)[1].rules, variables)
    );
  }

  async job(
    id: string,
    { variables, meddle, stopsAtFailure }: Twist = {},
    machine = this.origin.machine(),
  ): Promise<JobResult> {
    const [name, job] = this.definition(id);
    const rule = this.rule(id);
    if (!rule) return { result: "skipped", log: "", workspace: "" };
    const workspace = this.origin.clone();
    const cached = job.cache.paths ?? [];
    for (const path of cached)
      if (existsSync(join(this.cache, path)))
        cpSync(join(this.cache, path), join(workspace, path), { recursive: true });
    if (job.needs && existsSync(join(this.artifacts, "verify")))
      cpSync(join(this.artifacts, "verify"), workspace, { recursive: true });
    meddle?.(workspace);
    const own = Object.entries({ ...job.variables, ...rule.variables }).map(([key, value]) => [
      key,
      typeof value === "string" ? value.replace(/\$\w+|\$\{\w+\}|%\w+%/g, "") : value.value,
    ]);
    const lines = [...job.before_script, ...job.script].filter(
      (line) => !(stopsAtFailure && line.includes("ci report")),
    );
    const { passed, log } = await bash(lines.join("\n"), workspace, {
      ...machine,
      ...this.predefined(name, job),
      ...(Object.fromEntries(own) as Variables),
      ...this.secrets,
      ...variables,
    });
    for (const path of cached)
      if (existsSync(join(workspace, path)))
        cpSync(join(workspace, path), join(this.cache, path), { recursive: true });
    for (const path of passed || job.artifacts.when === "always" ? job.artifacts.paths : [])
      if (existsSync(join(workspace, path)))
        copyAsArtifact(join(workspace, path), join(this.artifacts, id, path));
    return { result: passed ? "success" : "failure", log, workspace };
  }

  private predefined(name: string, { when, environment }: GitlabJob): Variables {
    return {
      ...SOURCES[this.source],
      ...(when === "manual" && { CI_JOB_MANUAL: "true" }),
      ...(environment !== undefined && { CI_ENVIRONMENT_NAME: environment }),
      GITLAB_CI: "true",
      GITLAB_USER_LOGIN: "ada",
      CI_COMMIT_SHA: this.origin.head,
      CI_JOB_ID: "52",
      CI_JOB_NAME: name,
      CI_JOB_RETRY_COUNT: "0",
      CI_JOB_TOKEN: "job-token",
      CI_PIPELINE_CREATED_AT: "2026-03-01T12:00:00Z",
      CI_PIPELINE_ID: "7",
      CI_PROJECT_ID: "3",
      CI_PROJECT_PATH: "team/board",
    };
  }
}
