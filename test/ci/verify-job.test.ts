/** The generated verify job, run in fresh clones. */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import { describe, expect, test } from "vitest";
import { load, readyInCi, verify } from "../../src/api/index.js";
import { BIN } from "../support/project.js";
import { GithubRun } from "./github-runner.js";
import { GitlabRun } from "./gitlab-runner.js";
import { BOARD, filesIn, folders, git, Origin, write, type JobResult } from "./support.js";

const newFolder = folders();

const reported = ({ workspace }: JobResult, file: string): string =>
  readFileSync(join(workspace, ".trellis/ci/report", file), "utf8");

describe.each([
  ["github", GithubRun],
  ["gitlab", GitlabRun],
] as const)("on %s", (platform, Run) => {
  test("a pull request fills the cache with nothing else, the next reuses it, and a tag does not", async () => {
    const origin = new Origin(newFolder, BOARD);
    const pipeline = await origin.pipeline(platform, { profile: "standard" });
    const first = new Run(origin, pipeline, "pull request");
    const { result, log } = await first.job("verify");
    expect(result, log).toBe("success");
    expect((await first.job("release")).result).toBe("skipped");
    expect(filesIn(first.artifacts).map((path) => path.split("/").at(-1))).toEqual([
      "evidence.tar.gz",
      "junit.xml",
      "report.html",
      "report.md",
      "report.sarif",
      "run.tar.gz",
    ]);
    expect(
      filesIn(first.cache).filter((path) => !/^(?:\.trellis\/cache\/)?(?:results|compiled)\//.test(path)),
    ).toEqual([]);
    const again = (trigger: "push" | "tag") =>
      new Run(origin, pipeline, trigger, {}, first.cache).job("verify");
    const [push, tag] = await Promise.all([again("push"), again("tag")]);
    expect(push.log).toContain("cached   lint.style");
    expect(tag.log).toContain("passed   lint.style");
  });

  test("a failed check and a compile error each fail the job, and leave a report", async () => {
    const origin = new Origin(newFolder, { ...BOARD, "design.txt": "bad\n" });
    const pipeline = await origin.pipeline(platform);
    const run = new Run(origin, pipeline, "tag");
    const failed = await run.job("verify");
    expect(failed.result).toBe("failure");
    expect(reported(failed, "junit.xml")).toContain("<failure");
    expect(filesIn(run.artifacts).join()).toMatch(/junit\.xml/);
    expect(filesIn(run.artifacts).join()).not.toMatch(/handover|evidence/);
    origin.commit({ "main.trellis": "workflow board { phase p { needs = [nowhere] } }" });
    const broken = await new Run(origin, pipeline, "push").job("verify");
    expect(broken.result).toBe("failure");
    expect(reported(broken, "junit.xml")).toMatch(/errors="1"[^]*main\.trellis:1:\d+: .*nowhere/);
  });

  test("state that is checked in fails the job, and is not what the report tells of", async () => {
    const origin = new Origin(newFolder, BOARD);
    await verify(await load({ cwd: origin.root }));
    git(origin.top, "add", "--force", ".trellis");
    origin.commit({});
    const job = await new Run(origin, await origin.pipeline(platform), "pull request").job("verify");
    expect(job.result).toBe("failure");
    expect(reported(job, "report.md")).toContain(".trellis/ is checked in");
  });

  test("a value reaches the command as it was given, and the set-up and the missing tools come first", async () => {
    const value = `a "b" 'c' $(touch x) \`touch y\` \${{ github.token }} $HOME %PATH% *\nno: #\u2028电机`;
    const files = {
      "it's 电机.trellis": `workflow 电机 {
        options = { ci = { setup = "ci/set up.sh", packages = ["no-such-package", "bash"] } }
        param text: string
        phase p { check c { run = "remember \${text} || avrdude" } }
      }
      workflow other { phase p { check c { run = "false" } } }`,
      "ci/set up.sh": `printf '#!/bin/sh\\nprintf %%s "$1" > "$HOME/%s"' "$TRELLIS_JOB" > "$TRELLIS_BIN/remember"\nchmod +x "$TRELLIS_BIN/remember"`,
    };
    const origin = new Origin(newFolder, files, `a "b"; c`);
    const pipeline = await origin.pipeline(platform, {
      file: "it's 电机.trellis",
      workflow: "电机",
      params: { text: value },
    });
    const machine = origin.machine();
    const { result, log } = await new Run(origin, pipeline, "push").job("verify", {}, machine);
    expect(result, log).toBe("success");
    expect(readFileSync(join(machine["HOME"]!, "verify"), "utf8")).toBe(value);
    expect(log).toContain(
      `apt-get install --yes --no-install-recommends ${existsSync("/usr/bin/avrdude") ? "" : "avrdude "}no-such-package\n`,
    );
  });

  test("a pipeline whose release job is out of date fails before it verifies", async () => {
    const origin = new Origin(newFolder, BOARD);
    const run = new Run(origin, await origin.pipeline(platform), "push");
    origin.commit({
      "main.trellis": BOARD["main.trellis"].replace(
        "{",
        '{ options = { ci = { release_runner = ["cabinet"] } }',
      ),
    });
    const { result, log } = await run.job("verify", { stopsAtFailure: true });
    expect([result, log.includes("lint.style")]).toEqual(["failure", false]);
    expect(log).toContain("This pipeline is out of date");
  });

  test("another program called trellis is not taken for this one", async () => {
    const origin = new Origin(newFolder, BOARD);
    const run = new Run(origin, await origin.pipeline(platform), "push");
    const { result, log } = await run.job("verify", {}, origin.machine({ trellis: "#!/bin/sh\nexit 0" }));
    expect(log).toContain("Trellis is not installed");
    expect(result).toBe("failure");
  });
});

describe("on a runner with no Trellis", () => {
  /** A package that is laid out as the real one, and starts the built command. */
  function packInto(origin: Origin): void {
    const folder = newFolder();
    write(
      join(folder, "package/package.json"),
      JSON.stringify({
        name: "trellis-gates",
        version: "0.1.0",
        bin: { trellis: "dist/command/trellis.cjs" },
      }),
    );
    write(
      join(folder, "package/dist/command/trellis.cjs"),
      `#!/usr/bin/env node\nrequire(${JSON.stringify(BIN)});`,
    );
    execaSync("tar", ["-czf", join(origin.top, "trellis-gates.tgz"), "package"], { cwd: folder });
    origin.commit({});
  }

  test("`install` puts it outside the checkout", async () => {
    const source =
      'workflow w { options = { ci = { install = "../trellis-gates.tgz" } }, phase p { check c { run = "true" } } }';
    const origin = new Origin(newFolder, { "main.trellis": source }, "rtl");
    packInto(origin);
    const { result, log, workspace } = await new GitlabRun(
      origin,
      await origin.pipeline("gitlab"),
      "push",
    ).job("verify", {}, origin.machine({}));
    expect(result, log).toBe("success");
    expect(git(workspace, "status", "--porcelain")).toBe("");
  });

  test("a dev dependency of a package above the project is used", async () => {
    const files = {
      "main.trellis": 'workflow w { phase p { check c { run = "true" } } }',
      "../package.json": JSON.stringify({ devDependencies: { "trellis-gates": "file:trellis-gates.tgz" } }),
    };
    const origin = new Origin(newFolder, files, "rtl");
    packInto(origin);
    const { result, log } = await new GithubRun(origin, await origin.pipeline("github"), "push").job(
      "verify",
      {},
      origin.machine({}),
    );
    expect(result, log).toBe("success");
  });
});

test("a job is not ready for a new L2 action, a workflow that checks nothing, or files that the set-up edited", async () => {
  const source =
    'workflow w { options = { ci = { setup = "s.sh" } }\nphase p { check c { run = "true" } }\n}';
  const origin = new Origin(newFolder, { "main.trellis": source, "s.sh": "" });
  const terms = /TRELLIS_TERMS: "(\w+)"/.exec(await origin.pipeline("github"))![1]!;
  const ready = () => readyInCi({ cwd: origin.root, terms });
  await ready();
  write(join(origin.root, "s.sh"), "edited");
  await expect(ready()).rejects.toThrow("After the set-up, s.sh differs from the commit");
  origin.commit({
    "main.trellis": source.replace(/}$/, 'action a { risk = L2, impact = ["x"], run = "true" } }'),
  });
  await expect(ready()).rejects.toThrow("out of date");
  origin.commit({ "main.trellis": source.replace("phase p {", "mandatory phase p { from = strict,") });
  await expect(ready()).rejects.toThrow("no blocking check");
});

test("GitHub's required check passes only if every job that was due passed", async () => {
  const origin = new Origin(newFolder, BOARD);
  const pipeline = await origin.pipeline("github");
  const machine = origin.machine();
  const results = ["success", "failure", "cancelled", "skipped"];
  const passing: string[] = [];
  for (const trigger of ["pull request", "tag"] as const) {
    for (const [verifyJob, releaseJob] of results.flatMap((first) =>
      results.map((second) => [first, second] as const),
    )) {
      const run = new GithubRun(origin, pipeline, trigger);
      Object.assign(run.needs, { verify: { result: verifyJob }, release: { result: releaseJob } });
      if ((await run.job("result", {}, machine)).result !== "failure")
        passing.push(`${trigger}: ${verifyJob}, ${releaseJob}`);
    }
  }
  expect(passing).toEqual(["pull request: success, skipped", "tag: success, success"]);
});
