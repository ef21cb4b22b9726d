/** The generated jobs of a tag, run in fresh clones. */
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import { beforeAll, describe, expect, test } from "vitest";
import { verifyEvidence } from "../../src/api/index.js";
import { GithubRun } from "./github-runner.js";
import { GitlabRun } from "./gitlab-runner.js";
import {
  BOARD,
  filesIn,
  folders,
  git,
  Origin,
  serve,
  write,
  type JobResult,
  type Reply,
  type Twist,
  type Variables,
} from "./support.js";

const newFolder = folders();
const FOLDER = "boards/rev b";
const HANDOVER = `${FOLDER}/.trellis/ci/handover`;
const SECRETS = { TRELLIS_SECRET_TOKEN: "hunter22" };
const origin = new Origin(
  newFolder,
  {
    ...BOARD,
    "main.trellis": BOARD["main.trellis"].replace("{", '{\n  options = { ci = { environment = "Bench" } }'),
  },
  FOLDER,
);

const review = (state: string, name = "bench", type = "User"): object => ({
  state,
  environments: [{ name }],
  user: { login: "ada", type },
  comment: "",
});
const deployment = (job: number, pipeline = 7, created_at = "2026-03-01T12:00:01Z"): object => ({
  created_at,
  deployable: { id: job, name: gitlab.definition("release")[0], pipeline: { id: pipeline } },
});

let github: GithubRun;
let gitlab: GitlabRun;
const verified: Record<string, JobResult & { summary?: string }> = {};

beforeAll(async () => {
  github = new GithubRun(origin, await origin.pipeline("github"), "tag", SECRETS);
  gitlab = new GitlabRun(origin, await origin.pipeline("gitlab"), "tag", SECRETS);
  [verified["github"], verified["gitlab"]] = await Promise.all([github.job("verify"), gitlab.job("verify")]);
}, 120_000);

interface Case extends Twist {
  /** What the platform's API answers, each time that it is asked. The last answer is repeated. */
  readonly replies?: () => readonly Reply[];
}

async function release(
  platform: string,
  { replies = () => [[200, [review("approved")]]], ...twist }: Case = {},
) {
  const board = join(newFolder(), "board");
  const asked: string[] = [];
  const api = await serve(({ url = "", headers }) => {
    asked.push(url);
    const token =
      platform === "github" ? headers.authorization?.replace("Bearer ", "") : headers["job-token"];
    return token === "job-token" ? (replies()[asked.length - 1] ?? replies().at(-1)!) : [401, {}];
  });
  const variables: Variables = { BOARD: board, GITHUB_API_URL: api, CI_API_V4_URL: api, ...twist.variables };
  const job = await (platform === "github" ? github : gitlab).job("release", { ...twist, variables });
  return { ...job, asked, flashed: existsSync(board) ? readFileSync(board, "utf8") : "" };
}

async function expectRefusal(platform: string, twist: Case, why: string): Promise<void> {
  const { result, log, flashed } = await release(platform, { stopsAtFailure: true, ...twist });
  expect(log).toContain(why);
  expect({ result, flashed }).toEqual({ result: "failure", flashed: "" });
}

describe.each(["github", "gitlab"])("on %s", (platform) => {
  const named = (onGithub: string, onGitlab: string): string => (platform === "github" ? onGithub : onGitlab);

  test("the verify job shows what would be done, and does not do it", () => {
    const { result, log, summary = log } = verified[platform]!;
    expect(result, log).toBe("success");
    for (const text of [log, summary]) {
      expect(text).toContain("export TOKEN='***'; ./flash.sh .trellis/release/board/release/image");
      expect(text).toContain("Replaces the design");
      expect(text).toMatch(/[\da-f]{12} {2}\.trellis\/release\/board\/release\/image/);
    }
    expect(log).not.toContain("started");
  });

  test("the release job acts once, on the very bytes that the verify job built, and reports who approved", async () => {
    const { result, log, flashed, workspace } = await release(platform);
    expect(result, log).toBe("success");
    expect(flashed).toBe(`${execaSync(join(verified[platform]!.workspace, FOLDER, "out/image")).stdout}\n`);
    const report = join(workspace, FOLDER, ".trellis/ci/report");
    expect(readFileSync(join(report, "report.md"), "utf8")).toMatch(
      new RegExp(`^# ✓ Passed[^]*ada on ${named("GitHub", "GitLab")}`),
    );
    const copy = newFolder();
    execaSync("tar", ["-xzf", join(report, "evidence.tar.gz")], { cwd: copy });
    expect(await verifyEvidence(join(copy, "release"), { sources: origin.root })).toMatchObject({
      verified: true,
    });
  });

  test("a refusal leaves a report that is no pass", async () => {
    const { workspace, result } = await release(platform, {
      meddle: (top) => rmSync(join(top, HANDOVER), { recursive: true }),
    });
    expect(result).toBe("failure");
    expect(readFileSync(join(workspace, FOLDER, ".trellis/ci/report/junit.xml"), "utf8")).toContain(
      'errors="1"',
    );
  });
});

describe("whatever the platform", () => {
  const edit = (path: string) => ({ meddle: (top: string) => write(join(top, path), "other\n") });
  test.each<[string, Case, string]>([
    ["another run's handover", { variables: { CI_PIPELINE_ID: "8" } }, "the handover is from"],
    [
      "an edited file, though no check reads it",
      edit(`${FOLDER}/notes.txt`),
      "notes.txt differs from the commit",
    ],
    [
      "another commit",
      { meddle: (top) => void git(top, "commit", "--allow-empty", "-m", "Next") },
      "is checked out, and the pipeline is for",
    ],
    [
      "state that was restored",
      edit(`${FOLDER}/.trellis/runs/old/journal.jsonl`),
      ".trellis/ already holds runs",
    ],
    ["a damaged handover", edit(`${HANDOVER}/handover.jsonl`), "handover is missing or damaged"],
    [
      "other bytes than passed",
      {
        meddle: (top) =>
          filesIn(join(top, HANDOVER, "files")).forEach((name) =>
            write(join(top, HANDOVER, "files", name), "#!/bin/sh\necho other"),
          ),
      },
      "is not the file that passed",
    ],
    ["a missing secret", { variables: { TRELLIS_SECRET_TOKEN: "" } }, "lacks the secret `token`"],
  ])("it refuses %s", (_what, twist, why) => expectRefusal("gitlab", twist, why));
});

describe("GitHub's approval", () => {
  const answer = (body: unknown, status = 200): Case => ({ replies: () => [[status, body]] });

  test.each<[string, Case, string]>([
    ["another run", { variables: { GITHUB_RUN_ID: "8" } }, "the handover is from"],
    ["a re-run", { variables: { GITHUB_RUN_ATTEMPT: "2" } }, "this is a re-run"],
    ["a pull request", { variables: { GITHUB_EVENT_NAME: "pull_request" } }, "only the push of a tag"],
    ["an event that may be a fork's", { variables: { GITHUB_EVENT_PATH: "/no/such/file" } }, "is a fork"],
    [
      "an environment with no reviewers",
      answer([]),
      'no person approved this run for the environment "Bench"',
    ],
    [
      "what is pending, an app's, or for another environment",
      answer([review("pending"), review("approved", "bench", "Bot"), review("approved", "staging")]),
      "no person approved",
    ],
    ["a rejection beside an approval", answer([review("approved"), review("rejected")]), "ada rejected it"],
    ["an API that denies", answer([review("approved")], 403), "answered with status 403"],
    ["an answer of another kind", answer("<html>"), "gave an answer of another kind"],
    [
      "another handover than was shown",
      { variables: { TRELLIS_HANDOVER: "0".repeat(64) } },
      "not the one that the verify job showed",
    ],
  ])("is not taken from %s", (_what, twist, why) => expectRefusal("github", twist, why));

  test("is asked for again after a passing fault", async () => {
    const { result, asked } = await release("github", {
      replies: () => [
        [502, ""],
        [200, [review("approved")]],
      ],
    });
    expect(asked).toEqual(Array(2).fill("/repos/team/board/actions/runs/7/approvals"));
    expect(result).toBe("success");
  });
});

describe("GitLab's approval", () => {
  const older = (replies: Case["replies"]): Case => ({ variables: { CI_JOB_RETRY_COUNT: "" }, replies });
  const others = (created_at?: string): object[] =>
    Array.from({ length: 99 }, (_each, at) => deployment(100 + at, 9, created_at));

  test.each<[string, Case, string]>([
    ["a retry", { variables: { CI_JOB_RETRY_COUNT: "1" } }, "this job is a retry"],
    ["a job that started by itself", { variables: { CI_JOB_MANUAL: "" } }, "no manual job"],
    ["a merge request", { variables: { CI_MERGE_REQUEST_IID: "1" } }, "only a tag is released"],
    [
      "a job of another environment",
      { variables: { CI_ENVIRONMENT_NAME: "staging" } },
      'not one of the environment "Bench"',
    ],
    ["an access token", { variables: { GITLAB_USER_LOGIN: "project_3_bot_4ffca2" } }, "is no person"],
    [
      "a retry that only the second page of deployments shows",
      older(() => [
        [200, [deployment(52), ...others()]],
        [200, [deployment(51)]],
      ]),
      "this job is a retry",
    ],
    [
      "deployments that lack this job",
      older(() => [[200, [deployment(40, 6)]]]),
      "does not show whether this job is a retry",
    ],
  ])("is not taken from %s", (_what, twist, why) => expectRefusal("gitlab", twist, why));

  test("holds with no count of retries, if this is the pipeline's only deployment", async () => {
    const { result, log, asked } = await release(
      "gitlab",
      older(() => [[200, [deployment(52), ...others("2026-02-01T00:00:00Z")]]]),
    );
    expect(result, log).toBe("success");
    expect(asked).toEqual([
      "/projects/3/deployments?environment=Bench&order_by=id&sort=desc&per_page=100&page=1",
    ]);
  });
});
