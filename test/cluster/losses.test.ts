import { delimiter } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { freePorts } from "../../scripts/servers.js";
import { findProgram } from "../../src/runtime/process/tools.js";
import { checkOf, isAlive, Project } from "../support/project.js";
import { Fleet, HAS_NO_TEMPORAL } from "./fleet.js";
import { RUNS_SLOW_TESTS } from "../support/slow.js";

const PATIENCE = "--patience 4s";

/** Shell text that notes `word`, then holds until the test lets it go, or has ended. */
const holding = (project: Project, word: string) =>
  `echo ${word} >> ${project.path("../notes")}; while test -d ${project.root} -a ! -e ${project.path("../go")}; do sleep 0.05; done`;

function withAction(label: string): Project {
  const project = new Project("");
  const run = `${holding(project, "flash")}; echo flashed >> ${project.path("../notes")}`;
  project.write(
    "main.trellis",
    `workflow w { action flash { risk = L2, impact = ["x"], inputs = ["main.trellis"], options = { worker = "${label}" }, run = "${run}" } }`,
  );
  return project;
}

function withCheck(label: string): Project {
  const project = new Project("");
  project.write(
    "main.trellis",
    `workflow w { phase p { check c { options = { worker = "${label}" }, inputs = ["main.trellis"], run = "${holding(project, "$$")}" } } }`,
  );
  return project;
}

describe.skipIf(HAS_NO_TEMPORAL)("losses on Temporal", () => {
  let fleet: Fleet;
  beforeAll(async () => void (fleet = await Fleet.start(["limit.historyCount.suggestContinueAsNew=60"])));
  afterAll(() => fleet.stop());

  async function approved(project: Project) {
    expect((await fleet.call(project)).exitCode).toBe(3);
    expect((await fleet.json(project, "approve flash --yes")).approved).toBe(true);
  }

  test("a worker that is killed during simulation is survived", async () => {
    const project = Project.copyOf("test/acceptance/uart");
    project.edit("main.trellis", `clock = "clk"`, `clock = "clk", options = { worker = "sim" }`);
    // The real simulator, held up on the first worker until that is killed.
    project.write(
      "../bin/vvp",
      `#!/bin/sh\ntest "$1" = -V || { ${holding(project, "vvp")}; }\nexec ${findProgram("vvp", "/")} "$@"\n`,
    );
    const doomed = await fleet.worker(["--label", "sim"], {
      PATH: project.path("../bin") + delimiter + process.env["PATH"],
    });
    const running = fleet.json(project, `verify --engine temporal ${PATIENCE}`);
    await project.appears("../notes");
    const heir = await fleet.worker(["--label", "sim"]);
    await doomed.kill();
    const summary = await running;
    expect(summary.exitCode).toBe(0);
    expect(checkOf(summary, "rtl.simulate.match")).toMatchObject({
      workers: [heir.name],
      summary: "2 scenarios, 64 values compared",
    });
  });

  test("one that is killed during an action leaves its outcome unknown, and nothing repeats it", async () => {
    const project = withAction("board");
    const workers = await Promise.all([1, 2].map(() => fleet.worker(["--label", "board"])));
    await approved(project);
    const running = fleet.run(project, PATIENCE);
    await project.appears("../notes");
    const [doomed, other] = workers[0]!.said().includes("started") ? workers : workers.toReversed();
    await doomed!.kill();
    expect(await running).toMatchObject({
      exitCode: 3,
      unknownOutcomes: ["flash"],
      warnings: [expect.stringContaining(doomed!.name)],
    });
    expect(await fleet.call(project, { fresh: true })).toMatchObject({
      exitCode: 3,
      unknownOutcomes: ["flash"],
    });
    expect(await project.json("run")).toMatchObject({ exitCode: 3, unknownOutcomes: ["flash"] });
    expect([project.notes(), other!.said().includes("started")]).toEqual([["flash"], false]);

    // Its command lives on, so the worker that takes its place starts no action.
    await other!.kill();
    await fleet.worker(["--label", "board"], {}, doomed!.folder);
    const next = withAction("board");
    await approved(next);
    expect((await fleet.call(next)).steps[0].reason).toMatch(
      /not started.*flash of a worker that was killed is still running/,
    );

    project.write("../go", "");
    await expect.poll(() => project.notes()).toEqual(["flash", "flashed"]);
    await project.cli("resolve flash --outcome done");
    expect((await fleet.call(project)).exitCode).toBe(0);
    expect([project.notes(), next.notes()]).toEqual([["flash", "flashed"], []]);
  });

  test.runIf(RUNS_SLOW_TESTS)("an action outlasts both a stopped command and a stopped worker", async () => {
    const project = withAction("press");
    const worker = await fleet.worker(["--label", "press"]);
    await approved(project);
    const command = fleet.running(project);
    await project.appears("../notes");
    expect((await command.kill("SIGINT")).exitCode).toBe(130);
    const stopped = worker.kill("SIGTERM");
    await worker.says("Stopping");
    expect((await fleet.call(project)).unknownOutcomes).toEqual(["flash"]);
    project.write("../go", "");
    expect((await stopped).all).toMatch(/passed +flash/);
    expect(project.notes()).toEqual(["flash", "flashed"]);
  });

  test("a killed command's run goes on, and cancelling ends a worker's check", async () => {
    await fleet.worker(["--label", "slow", "-j", "2"]);
    const project = withCheck("slow");
    const killed = fleet.running(project);
    await project.appears("../notes");
    await killed.kill();
    const again = fleet.running(project);
    await again.says("Going on");
    await expect.poll(() => project.notes().length, { timeout: 60_000 }).toBe(2);
    expect((await fleet.json(project, "cancel")).cancelled).toBe(true);
    expect((await again.ended).all).toContain("was cancelled");
    await expect
      .poll(() => Promise.all(project.notes().map(isAlive)), { timeout: 30_000 })
      .toEqual([false, false]);
  });

  test.runIf(RUNS_SLOW_TESTS)(
    "an execution whose history is long ends, and the next repeats nothing",
    async () => {
      const names = Array.from({ length: 20 }, (_, index) => `s${index}`);
      const steps = names.map(
        (name, index) =>
          `action ${name} { needs = [${names[index - 1] ?? ""}], risk = L1, inputs = [], run = "echo ${name} >> ../notes" }`,
      );
      const project = new Project(`workflow w {\n${steps.join("\n")}\n}`);
      const { exitCode, run } = await fleet.call(project);
      expect([exitCode, project.notes()]).toEqual([0, names]);
      const executions = await fleet.temporal(
        "workflow",
        "count",
        "--query",
        `WorkflowId = 'trellis-${run}'`,
      );
      expect(executions).toMatch(/Total: [2-9]/);
    },
  );

  test("with no worker, a check is an error and an action is not started", async () => {
    const [checking, acting] = [withCheck("nobody"), withAction("nobody")];
    await approved(acting);
    const [checked, acted] = await Promise.all(
      [checking, acting].map((project) => fleet.run(project, "--patience 2s")),
    );
    expect(checked.exitCode).toBe(4);
    expect(checkOf(checked, "p.c").summary).toMatch(/label `nobody` did not turn up within 2s/);
    expect(acted).toMatchObject({
      exitCode: 4,
      unknownOutcomes: [],
      steps: [{ reason: expect.stringMatching(/^it was not started/) }],
    });
  });

  test.runIf(RUNS_SLOW_TESTS)("a wrong call says what is wrong, and leaves a waiting run alone", async () => {
    const project = withAction("nobody");
    await project.run();
    const before = project.read(project.journal());
    const [closed] = await freePorts(1);
    const calls = {
      "run --engine temporal --namespace absent": [4, /Namespace absent is not found/],
      [`run --engine temporal --address 127.0.0.1:${closed}`]: [4, /Temporal at 127.0.0.1:\d+ failed/],
      "run --engine temporal --store http://127.0.0.1/x": [2, /A store is a folder or s3/],
      "run --engine temporal --store main.trellis": [4, /cannot be used/],
      "run --engine temporal --patience 1ms": [2, /from 2s/],
      "run --engine temporal --dry-run": [2, /dry run/],
      "run --wait": [2, /--engine temporal/],
      "worker --label local": [2, /cannot be a worker's label/],
    } as const;
    for (const [args, [exitCode, error]] of Object.entries(calls))
      expect(await fleet.json(project, args)).toMatchObject({
        exitCode,
        error: expect.stringMatching(error),
      });
    expect((await fleet.run(project, "", { TRELLIS_STORE: "" })).error).toMatch(/need a store/);
    expect(project.read(project.journal())).toBe(before);
  });

  test.runIf(RUNS_SLOW_TESTS)("a server that goes ends the command, and the run stays open", async () => {
    await fleet.worker(["--label", "last"]);
    const project = withCheck("last");
    const running = fleet.run(project);
    await project.appears("../notes");
    await fleet.server.stop();
    expect(await running).toMatchObject({ exitCode: 4, error: expect.stringMatching(/Temporal at/) });
    expect((await project.json("trace list")).runs).toMatchObject([{ status: "interrupted" }]);
  });
});
