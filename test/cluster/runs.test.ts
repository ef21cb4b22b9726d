import { chmodSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startBucket } from "../../scripts/servers.js";
import * as trellis from "../../src/api/index.js";
import { lacks } from "../support/optional.js";
import { checkOf, Project, statuses } from "../support/project.js";
import { RUNS_SLOW_TESTS } from "../support/slow.js";
import { Fleet, HAS_NO_TEMPORAL, type Worker } from "./fleet.js";

const SECRET = "s3cr3t-of-the-bench";

/** Without what tells when and where. */
function comparable(data: unknown): unknown {
  const varying = new Set(["at", "hash", "run", "durationMs", "workers", "cluster", "statement"]);
  const text = JSON.stringify(data, (key, value) => (varying.has(key) ? undefined : value));
  return JSON.parse(text.replace(/runs\/[\w-]+\/\d+-/g, "runs/"));
}

const journalOf = (project: Project, workflow: string) =>
  project
    .read(project.journal(workflow))
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

const filesUnder = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

describe.skipIf(HAS_NO_TEMPORAL)("a run on Temporal", () => {
  let fleet: Fleet;
  let plain: Worker;
  let bench: Worker;
  beforeAll(async () => {
    fleet = await Fleet.start();
    [plain, bench] = await Promise.all([
      fleet.worker(["-j", "1"]),
      fleet.worker(["-j", "1", "--label", "default", "--label", "bench"], {
        TRELLIS_SECRET_TOKEN: SECRET,
        BOARD: "b7",
      }),
    ]);
  });
  afterAll(() => fleet.stop());

  test.each([
    ...(RUNS_SLOW_TESTS
      ? [["uart", "test/acceptance/uart", "rtl.release", "flash", "board.json"] as const]
      : []),
    ["starter", "examples/starter", "logic.release", "download", "controller.st"],
  ])(
    "takes %s to its action, with the journal and the report of a local run",
    async (name, folder, gate, action, written) => {
      const [here, there] = [Project.copyOf(folder), Project.copyOf(folder)];
      const [local, remote] = await Promise.all([here.json("run"), fleet.run(there)]);
      expect(remote).toMatchObject({ exitCode: 3, requests: [{ id: action }] });
      expect(comparable(remote)).toEqual(comparable(local));
      const checks = remote.steps.flatMap((step: trellis.StepSummary) => step.checks ?? []);
      for (const { workers } of checks) expect([plain.name, bench.name]).toContain(workers[0]);

      await Promise.all([
        here.cli(`approve ${action} --yes`),
        there.cli(`approve ${action} --yes`, fleet.env),
      ]);
      const [, done] = await Promise.all([here.run(), fleet.call(there)]);
      expect(done.exitCode).toBe(0);
      expect(there.read(written)).toBe(here.read(written));
      expect(comparable(journalOf(there, name))).toEqual(comparable(journalOf(here, name)));
      const junit = async ({ root }: Project) =>
        (await trellis.renderReport(await trellis.report({ cwd: root }), "junit")).replace(
          /(?:time|timestamp)="[^"]*"|\d{8}-\d{6}-\w+/g,
          "",
        );
      expect(await junit(there)).toBe(await junit(here));
      expect(await fleet.json(there, `gate ${gate}`)).toMatchObject({ exitCode: 0, open: true });
      const history = await fleet.temporal(
        "workflow",
        "show",
        "--workflow-id",
        `trellis-${done.run}`,
        "--output",
        "json",
      );
      expect(history).toMatch(/"signalName": +"approve"/);
      expect(history).toContain("WORKFLOW_EXECUTION_COMPLETED");
    },
  );

  test("spreads scenarios, and fails on any share as a local run does", async () => {
    const [here, there] = [Project.copyOf("test/acceptance/uart"), Project.copyOf("test/acceptance/uart")];
    for (const project of [here, there]) {
      project.edit("main.trellis", `clock = "clk"`, `clock = "clk", options = { spread = 3 }`);
      project.write("spec/y.csv", "cycle,rst,valid,data,tx\n0,1,0,0,x\n1,0,,,1\n");
      project.write("spec/z.csv", "cycle,rst,valid,data,tx\n0,1,0,0,x\n1,0,,,0\n");
    }
    const both = () => Promise.all([here.verify(), fleet.call(there, {}, "verify")]);
    const [local, remote] = (await both()).map((summary) => checkOf(summary, "rtl.simulate.match"));
    expect(remote).toMatchObject({
      status: "failed",
      summary: local!.summary,
      findings: [{ file: "spec/z.csv" }],
    });
    const casesOf = (project: Project) =>
      journalOf(project, "uart").find(({ result }) => result?.cases).result.cases;
    expect(casesOf(there)).toEqual(casesOf(here));
    const [kept] = remote!.findings[0]!.attachments!;
    expect([kept, there.has(kept!)]).toEqual([expect.stringContaining("/share-"), true]);

    for (const project of [here, there]) project.remove("spec/z.csv");
    const mended = await both();
    expect(mended[1].exitCode).toBe(0);
    expect(comparable(mended[1].steps[1])).toEqual(comparable(mended[0].steps[1]));
  });

  test("shares passes between checkouts, but not for other bytes, a damaged store or --force", async () => {
    const make = (text: string) =>
      new Project(
        `workflow w { phase p { check c { run = "cat in > out/o && echo ran >> ${fleet.folder}/ran", inputs = ["in"], outputs = ["out/o"] } } }`,
        { in: text, "out/.keep": "", ".gitignore": "out/\n" },
      );
    const runs = () => readFileSync(join(fleet.folder, "ran"), "utf8").split("\n").length - 1;
    const [first, second] = [make("one"), make("one")];
    expect(checkOf(await fleet.call(first), "p.c")).toMatchObject({ status: "passed", cached: false });
    expect(checkOf(await fleet.call(second), "p.c")).toMatchObject({ status: "passed", cached: true });
    expect([runs(), second.read("out/o")]).toEqual([1, "one"]);
    await fleet.call(second, { force: true });
    expect(runs()).toBe(2);
    for (const file of filesUnder(join(fleet.folder, "store/files")))
      if (readFileSync(file, "utf8").includes('"changes":[["out/o"')) writeFileSync(file, "{}");
    expect(checkOf(await fleet.call(first), "p.c")).toMatchObject({ status: "passed", cached: false });
    second.write("in", "two");
    await fleet.call(second);
    expect([runs(), second.read("out/o")]).toEqual([4, "two"]);
  });

  test("gives each check a copy of its own, and takes back what a local run would have written", async () => {
    const project = new Project(
      `workflow w {
        phase a {
          check make { run = "./tool.sh", inputs = ["lib/*", "../common.txt"], outputs = ["gen/*"] }
          check use { run = "cat gen/* && pwd > where && ./secrets.sh", inputs = ["tool.sh"] }
        }
        phase idle { needs = [a], check lazy { run = "true", inputs = ["tool.sh"], outputs = ["old"] } }
        phase meddle { needs = [a], check edit { run = "echo more >> notes", inputs = ["notes"] } }
        phase hidden { needs = [a], check absent { run = "! grep TODO undeclared", inputs = ["tool.sh"] } }
      }`,
      {
        "tool.sh": "#!/bin/sh\nrm -f gen/*; cat lib/* ../common.txt > gen/all; chmod +x gen/all\n",
        "secrets.sh": "#!/bin/sh\necho mine > .env\n",
        "vendor/x": "x",
        "../common.txt": "c",
        "gen/stale": "",
        ".gitignore": "gen/\n.env\n",
        ".env": "precious",
        old: "",
        notes: "",
        undeclared: "TODO",
      },
    );
    symlinkSync("vendor", project.path("lib"));
    const summary = await fleet.call(project);
    expect(statuses(summary)).toEqual({ a: "passed", idle: "failed", meddle: "failed", hidden: "failed" });
    expect(checkOf(summary, "idle.lazy").summary).toMatch(/did not write `old`/);
    expect(checkOf(summary, "meddle.edit").summary).toMatch(/void: notes changed/);
    expect([project.read("gen/all"), project.has("gen/stale"), project.read(".env")]).toEqual([
      "xc",
      false,
      "precious",
    ]);
    expect(checkOf(summary, "a.use").findings).toMatchObject([
      { message: expect.stringContaining("wrote .env on the worker only") },
    ]);
    expect(project.read("where")).toContain(".trellis-worker");
    expect([plain, bench].flatMap(({ folder }) => readdirSync(join(folder, ".trellis-worker/jobs")))).toEqual(
      [],
    );
  });

  test("passes nothing that a local run fails, over rewritten, ignored and linked files", async () => {
    const project = new Project(
      `workflow w {
        phase tidy { check c { run = "sed -i 's/ *$//' a.txt && ! grep BAD a.txt", inputs = ["*.txt"], outputs = ["a.txt"] } }
        phase build {
          check make { run = "mkdir -p build && cp source build/app && touch build/junk", inputs = ["source"] }
          check test { run = "! grep BAD build/app", inputs = ["build/app"] }
        }
        phase linked { check c { run = "! grep -R BAD ip/", inputs = ["source"] } }
      }`,
      { "a.txt": "good\n", source: "good\n", "../common/x.v": "good\n", ".gitignore": "build/\n" },
    );
    symlinkSync("../common", project.path("ip"));
    expect((await fleet.call(project)).exitCode).toBe(0);
    for (const file of ["a.txt", "source", "../common/x.v", "build/junk"]) project.write(file, "BAD\n");
    const summary = await fleet.call(project);
    expect(statuses(summary)).toEqual({ tidy: "failed", build: "failed", linked: "failed" });
    expect([project.read("a.txt"), project.read("build/app")]).toEqual(["BAD\n", "BAD\n"]);
    expect(checkOf(summary, "build.test").status).toBe("failed");
  });

  test("loses nothing that an action wrote, and speaks of this checkout in a shared pass", async () => {
    const run =
      "echo old > backup.bin; echo new > kept.bin; echo up > ../up; echo more >> linked; echo x > logs/x; rm -r latest ip; ln -s logs latest";
    const [first, project] = [1, 2].map(
      () =>
        new Project(
          `workflow w {
            phase p { check where { run = "pwd", inputs = ["main.trellis"] } }
            action load { needs = [p], risk = L1, inputs = [], options = { worker = "bench" }, run = "${run}; echo \${p.where.stdout} > where" }
          }`,
          {
            ".gitignore": "*.bin\n",
            "kept.bin": "precious",
            "../target": "one\n",
            "latest/a": "",
            "../common/x.v": "x",
          },
        ),
    ) as [Project, Project];
    symlinkSync("../target", project.path("linked"));
    symlinkSync("../common", project.path("ip"));
    mkdirSync(project.path("logs"));
    await fleet.call(first);
    const summary = await fleet.call(project);
    expect([summary.exitCode, checkOf(summary, "p.where").cached]).toEqual([0, true]);
    const files = ["backup.bin", "kept.bin", "../target", "latest/x", "where"];
    expect(files.map((file) => project.read(file))).toEqual([
      "old\n",
      "precious",
      "one\nmore\n",
      "x\n",
      `${project.root}\n`,
    ]);
    expect(project.has("../common/x.v")).toBe(true);
    const aside = /kept.bin is left as it is here. The worker's is under ([^"]+)/.exec(
      project.read(project.journal()),
    )![1];
    expect([project.read(`${aside}/kept.bin`), project.read(`${aside}/up`)]).toEqual(["new\n", "up\n"]);
  });

  test("voids a result whose input was edited meanwhile, and keeps that edit", async () => {
    const project = new Project("", { in: "old" });
    const wait = `touch ${project.path("../began")}; until test -e ${project.path("../go")}; do sleep 0.05; done`;
    project.write(
      "main.trellis",
      `workflow w { phase p { check c { run = "${wait}; echo theirs > in", inputs = ["in"] } } }`,
    );
    const running = fleet.call(project);
    await project.appears("../began");
    project.write("in", "edited");
    project.write("../go", "");
    expect(checkOf(await running, "p.c")).toMatchObject({
      status: "failed",
      summary: expect.stringMatching(/void: in changed/),
    });
    expect(project.read("in")).toBe("edited");
  });

  test("sends an include that git ignores, and holds the pass to it", async () => {
    const project = new Project(
      `workflow w { phase p { check c: rtl.scenarios { sources = ["t.v"], top = "t", scenarios = ["s.csv"] } } }`,
      {
        "t.v": 'module t(input a, output y);\n`include "gen/y.vh"\nendmodule\n',
        "gen/y.vh": "assign y = !a;\n",
        ".gitignore": "gen/\n",
        "s.csv": "cycle,a,y\n0,0,1\n1,1,0\n",
      },
    );
    expect((await fleet.call(project)).exitCode).toBe(0);
    expect(checkOf(await fleet.call(project), "p.c").cached).toBe(true);
    project.write("gen/y.vh", "assign y = a;\n");
    expect(checkOf(await fleet.call(project), "p.c").findings[0]).toMatchObject({ rule: "mismatch" });
  });

  test("sends work by label, and a worker's secret reaches no history, store or journal", async () => {
    const project = new Project(
      `workflow w {
      param token: secret
      phase hil { options = { worker = "bench" }, check c { run = "echo $BOARD \${token}; test $BOARD = b7", inputs = ["main.trellis"] } }
      phase here { check c { run = "test \${token} = given-at-home", inputs = ["main.trellis"] } }
      action load { needs = [hil, here], risk = L1, options = { worker = "bench" }, run = "echo \${token} | tee login; echo $BOARD > loaded" }
    }`,
      { ".gitignore": "login" },
    );
    const summary = await fleet.run(project, "--param token=given-at-home");
    expect(summary.exitCode).toBe(0);
    expect([checkOf(summary, "hil.c").workers, checkOf(summary, "here.c").workers]).toEqual([
      [bench.name],
      undefined,
    ]);
    expect(summary.steps.at(-1)).toMatchObject({ workers: [bench.name], output: "***" });
    expect([project.read("loaded"), project.read(checkOf(summary, "hil.c").log!)]).toEqual([
      "b7\n",
      "b7 ***\n",
    ]);

    const listed = JSON.parse(await fleet.temporal("workflow", "list", "--limit", "3", "--output", "json"));
    const ids = [
      `trellis-${summary.run}`,
      ...listed.map(({ execution }: { execution: { workflowId: string } }) => execution.workflowId),
    ];
    const histories = await Promise.all(
      ids.map((id) => fleet.temporal("workflow", "show", "--workflow-id", id, "--output", "json")),
    );
    const payloads = [...histories.join().matchAll(/"data": +"([^"]+)"/g)]
      .map(([, data]) => atob(data!))
      .join();
    expect(payloads).toContain("hil.c");
    expect(payloads + histories.join()).not.toMatch(/given-at-home|s3cr3t|BOARD/);
    const stored = filesUnder(join(fleet.folder, "store")).map((file) => readFileSync(file, "latin1"));
    expect(stored.join() + project.state()).not.toContain(SECRET);
  });

  test("takes an approval as a signal, only for the subject that it asks about", async () => {
    const project = new Project(`workflow w {
      phase p { check c { run = "true", inputs = ["main.trellis"] } }
      action load { needs = [p], risk = L2, impact = ["x"], run = "echo load >> ../notes" }
      action timed { needs = [load], risk = L2, impact = ["x"], approval = { expires = 1h }, run = "echo timed >> ../notes" }
    }`);
    const command = fleet.running(project, "--wait");
    const signal = async (id: string, subject?: string) => {
      const journal = journalOf(project, "w");
      const asked = journal.findLast(({ request }) => request?.id === id).request;
      const input = JSON.stringify({ id, subject: subject ?? asked.subject, by: "lead" });
      await fleet.temporal(
        "workflow",
        "signal",
        "--workflow-id",
        `trellis-${journal[0].run}`,
        "--name",
        "approve",
        "--input",
        input,
      );
    };
    await command.says("trellis approve load");
    await signal("load", "0".repeat(64));
    await command.says("does not count: its subject");
    expect(project.notes()).toEqual([]);
    await signal("load");
    await command.says("trellis approve timed");
    await signal("timed");
    await command.says("it takes `trellis approve`");
    await expect
      .poll(() => command.said().split("trellis approve timed").length, { timeout: 60_000 })
      .toBe(3);
    expect(project.notes()).toEqual(["load"]);
    await project.cli("approve timed --yes", fleet.env);
    expect((await command.ended).exitCode).toBe(0);
    expect(project.notes()).toEqual(["load", "timed"]);
    expect(journalOf(project, "w")).toContainEqual(
      expect.objectContaining({ type: "approval.given", id: "load", by: "lead" }),
    );
  });

  test("carries no approval to the other engine, nor to other bytes", async () => {
    const project = new Project(
      `workflow w { action load { risk = L2, impact = ["x"], inputs = ["in"], options = { worker = "bench" }, run = "touch loaded" } }`,
      { in: "one" },
    );
    await fleet.call(project);
    expect((await project.cli("approve load --yes", fleet.env)).stdout).toContain(
      "A worker with the label bench",
    );
    project.write("in", "two");
    expect((await fleet.call(project)).exitCode).toBe(3);
    await project.cli("approve load --yes", fleet.env);
    expect((await project.json("run")).exitCode).toBe(3);
    expect(project.has("loaded")).toBe(false);
  });

  test("closes a gate when the worker's tool has changed, though this machine has none", async () => {
    const project = new Project(
      `workflow w {
      phase p { check c { run = "vendor-tool", version = "vendor-tool", inputs = ["main.trellis"], options = { worker = "licence" } } }
      gate g { needs = [p] }
    }`,
      { "../bin/vendor-tool": "#!/bin/sh\necho 1.0\n" },
    );
    const worker = await fleet.worker(["--label", "licence"], {
      PATH: `${project.path("../bin")}:${process.env["PATH"]}`,
    });
    expect((await fleet.call(project)).exitCode).toBe(0);
    expect((await fleet.json(project, "gate g")).open).toBe(true);
    project.write("../bin/vendor-tool", "#!/bin/sh\necho 2.0\n");
    expect(await fleet.json(project, "gate g")).toMatchObject({
      exitCode: 1,
      reason: expect.stringMatching(/a tool/),
    });
    chmodSync(project.path("../bin/vendor-tool"), 0o644);
    expect(await fleet.call(project)).toMatchObject({
      exitCode: 4,
      steps: [{ checks: [{ summary: expect.stringContaining(worker.name) }] }, {}],
    });
    expect((await worker.kill("SIGTERM")).exitCode).toBe(0);
  });

  test.skipIf(!RUNS_SLOW_TESTS || lacks("weed", "@aws-sdk"))(
    "works through a bucket, and says so when it is refused",
    async ({ onTestFinished }) => {
      const bucket = await startBucket(fleet.folder, "store");
      onTestFinished(() => bucket.stop());
      const env = { ...bucket.env, TRELLIS_STORE: "s3://store/team a/" };
      await Promise.all([1, 2].map(() => fleet.worker(["--label", "cloud"], env)));
      const [first, second] = [1, 2].map(() => {
        const project = Project.copyOf("examples/starter");
        project.edit(
          "main.trellis",
          `top = "main"`,
          `top = "main", options = { worker = "cloud", spread = 2 }`,
        );
        project.write("large.bin", Buffer.alloc(17 * 1024 * 1024, 7));
        return project;
      });
      expect(await fleet.json(first!, "verify --engine temporal", env)).toMatchObject({ exitCode: 0 });
      const again = await fleet.json(second!, "verify --engine temporal", env);
      expect(again.steps.map(({ cached }: trellis.StepSummary) => cached)).toEqual([true, true, true, false]);
      expect(again.steps.at(-1).status).toBe("passed");
      const refused = await fleet.run(first!, "", { ...env, AWS_SECRET_ACCESS_KEY: "wrong" });
      expect(refused).toMatchObject({
        exitCode: 4,
        error: expect.stringMatching(/s3:\/\/store\/team a cannot be used: .*signature/),
      });
      expect(checkOf(await fleet.run(first!), "logic.static.rules").summary).toMatch(
        /must name the same store/,
      );
    },
  );
});
