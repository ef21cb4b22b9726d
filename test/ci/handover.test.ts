/** What passes from a verify job to its release job, for workflows of many shapes. */
import { cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import * as trellis from "../../src/api/index.js";
import type { Handover } from "../../src/runtime/ci/handover.js";
import { readSealed, writeSealed } from "../../src/runtime/store/layout.js";
import { statuses } from "../support/project.js";
import { folders, git, Origin, write, type Variables } from "./support.js";

const newFolder = folders();
const HANDOVER = ".trellis/ci/handover";
const BUILD = `mandatory phase build { check image { run = "cp design.txt image", inputs = ["design.txt"], outputs = { image = "image" } } }
  gate release { needs = [build], publish = { image = build.image.image } }`;

const action = (name: string, needs: string, more = "", run = `echo ${name} >> $NOTES`): string =>
  `action ${name} { needs = [${needs}], risk = L2, impact = ["Harm"], run = "${run}"\n${more} }`;

/** Both jobs of one pipeline, each in a clone of its own. */
class Jobs {
  readonly origin: Origin;
  readonly verifying: string;
  readonly releasing: string;
  private readonly notesFile = join(newFolder(), "notes");

  constructor(
    steps: string,
    files: Variables = {},
    private readonly adapters: trellis.Adapter[] = [],
  ) {
    this.origin = new Origin(
      newFolder,
      { "main.trellis": `workflow w {\n${steps}\n}`, "design.txt": "good\n", ...files },
      "project",
    );
    [this.verifying, this.releasing] = [
      join(this.origin.clone(), "project"),
      join(this.origin.clone(), "project"),
    ];
    vi.stubEnv("NOTES", this.notesFile);
    onTestFinished(() => void vi.unstubAllEnvs());
  }

  get variables(): Variables {
    const job = {
      GITLAB_CI: "true",
      CI_PIPELINE_ID: "7",
      CI_PROJECT_PATH: "team/board",
      CI_COMMIT_SHA: this.origin.head,
      CI_COMMIT_TAG: "v1",
    };
    return {
      ...job,
      CI_JOB_MANUAL: "true",
      CI_ENVIRONMENT_NAME: "bench",
      CI_JOB_RETRY_COUNT: "0",
      GITLAB_USER_LOGIN: "ada",
    };
  }

  notes(): string[] {
    return existsSync(this.notesFile) ? readFileSync(this.notesFile, "utf8").trim().split("\n") : [];
  }

  load(cwd: string, options: trellis.LoadOptions = {}) {
    return trellis.load({ cwd, adapters: this.adapters, ...options });
  }

  async verify() {
    return trellis.verify(await this.load(this.verifying));
  }

  async propose() {
    return trellis.proposeRelease(await this.load(this.verifying), { variables: this.variables });
  }

  async handOver(change: (handover: Handover) => Handover = (same) => same): Promise<this> {
    await this.verify();
    await this.propose();
    cpSync(join(this.verifying, HANDOVER), join(this.releasing, HANDOVER), { recursive: true });
    const file = join(this.releasing, HANDOVER, "handover.jsonl");
    writeSealed(file, change(readSealed<Handover>(file)!));
    return this;
  }

  async release(options: trellis.LoadOptions = {}, variables: Variables = {}) {
    return trellis.releaseInCi(await this.load(this.releasing, options), {
      environment: "bench",
      variables: { ...this.variables, ...variables },
    });
  }
}

async function expectRefusal(jobs: Jobs, why: string, ...args: Parameters<Jobs["release"]>): Promise<void> {
  await expect(jobs.release(...args)).rejects.toThrow(why);
  expect(jobs.notes()).toEqual([]);
}

test("only the release's own steps run there, in order: nothing is built, warned of or undertaken twice", async () => {
  const jobs = await new Jobs(`${BUILD}
    phase advice { check style { severity = warn, run = "echo advice >> $NOTES; false" } }
    action tell { needs = [release], risk = L1, run = "echo tell >> $NOTES" }
    ${action("stage", "release, tell, advice")}
    phase smoke { needs = [stage], check alive { run = "echo smoke >> $NOTES", inputs = ["design.txt"] } }
    ${action("ship", "smoke")}`).handOver();
  expect(await jobs.release()).toMatchObject({ status: "passed" });
  expect(jobs.notes()).toEqual(["advice", "tell", "stage", "smoke", "ship"]);
});

test("a failed action calls its handler, and no other action starts", async () => {
  const jobs = await new Jobs(`${BUILD}
    ${action("flash", "release", "on_failure = tell", "false")}
    ${action("other", "release")}
    action tell { risk = L1, run = "echo tell >> $NOTES" }`).handOver();
  expect(await jobs.release()).toMatchObject({ status: "failed", failedActions: ["flash"] });
  expect(jobs.notes()).toEqual(["tell"]);
});

test("the platform's approval does not stand for a handler's", async () => {
  const jobs = await new Jobs(`${BUILD}
    ${action("flash", "release", "on_failure = undo", "false")}
    action undo { risk = L2, impact = ["Harm"], run = "echo undo >> $NOTES" }`).handOver();
  expect(statuses(await jobs.release())).toMatchObject({ flash: "failed", undo: "waiting" });
  expect(jobs.notes()).toEqual([]);
});

test("the release machine needs neither the checks' tools, nor their libraries, nor the same processor", async () => {
  const library = join(newFolder(), "cells.v");
  write(library, "cells");
  const synth: trellis.Adapter = {
    signature: { name: "vendor.synth", kind: "check", doc: "", args: {}, outputs: {} },
    tools: [{ program: "vendor-tool", versionArgs: [], packages: "Buy it." }],
    run: async (_args, { root }) => ({
      verdict: "pass",
      summary: "",
      findings: [],
      compared: 1,
      read: [library, join(root, "../shared.vh")],
      outputs: {},
    }),
  };
  const jobs = new Jobs(
    `mandatory phase p { check c: vendor.synth {} }\n${action("flash", "p")}`,
    { "../shared.vh": "shared" },
    [synth],
  );
  const [bin, path] = [newFolder(), process.env["PATH"]];
  write(join(bin, "vendor-tool"), "#!/bin/sh\necho 1.0");
  vi.stubEnv("PATH", `${bin}:${path}`);
  const arch = vi.spyOn(process, "arch", "get").mockReturnValue("riscv64");
  await jobs.handOver().finally(() => arch.mockRestore());
  vi.stubEnv("PATH", path);
  rmSync(library);
  expect(await jobs.release()).toMatchObject({ status: "passed" });
  expect(readFileSync(join(jobs.releasing, HANDOVER, "handover.jsonl"), "utf8")).toContain(
    '"discovered":{"../shared.vh"',
  );
});

test("a new file that a check's glob matches is refused, and nothing is checked again", async () => {
  const jobs = await new Jobs(
    `mandatory phase p { check c { run = "true", inputs = ["*.txt"] } }\n${action("flash", "p")}`,
  ).handOver();
  write(join(jobs.releasing, "extra.txt"), "new");
  await expectRefusal(jobs, "p.c does not hold for this checkout: extra.txt appeared");
});

test("a source that git does not show as changed is refused by the evidence", async () => {
  const jobs = await new Jobs(`${BUILD}\n${action("flash", "release")}`).handOver();
  git(jobs.releasing, "update-index", "--assume-unchanged", "design.txt");
  write(join(jobs.releasing, "design.txt"), "other");
  await expectRefusal(jobs, "the evidence of release does not hold for design.txt");
});

test("another input of a later action stops the first one too", async () => {
  const jobs = await new Jobs(
    `${BUILD}\n${action("first", "release")}\n${action("second", "first", 'inputs = ["*.cfg"]')}`,
    { "a.cfg": "" },
  ).handOver();
  write(join(jobs.releasing, "b.cfg"), "new");
  await expectRefusal(jobs, "second is not what the reviewer was shown: b.cfg appeared");
});

test("an action whose input an earlier one has changed is not approved", async () => {
  const first = action("first", "release", "", "echo first >> $NOTES; echo other > a.cfg");
  const jobs = await new Jobs(`${BUILD}\n${first}\n${action("second", "first", 'inputs = ["a.cfg"]')}`, {
    "a.cfg": "",
  }).handOver();
  await expect(jobs.release()).rejects.toThrow(
    "The release stopped after first: second is not what the reviewer was shown: a.cfg changed.",
  );
  expect(jobs.notes()).toEqual(["first"]);
  await expect(trellis.propose("second", { cwd: jobs.releasing })).rejects.toThrow(
    "Nothing called second is waiting",
  );
});

test("a check whose input an action has changed is not run again", async () => {
  const jobs = await new Jobs(`mandatory phase p { check c { run = "echo check >> $NOTES" } }
    ${action("first", "p", 'inputs = ["design.txt"]', "touch litter")}
    ${action("second", "first", 'inputs = ["design.txt"]')}`).handOver();
  expect(statuses(await jobs.release())).toMatchObject({ p: "failed", second: "blocked" });
  expect(jobs.notes()).toEqual(["check"]);
});

const without =
  (type: string) =>
  (handover: Handover): Handover => ({
    ...handover,
    events: handover.events.filter((event) => event.type !== type),
  });

test.each<[string, (handover: Handover) => Handover, string]>([
  [
    "an approval",
    (handover) => ({
      ...handover,
      events: [...handover.events, { type: "approval.given", id: "release", subject: "0", by: "ada" }],
    }),
    "holds a record `approval.given`",
  ],
  [
    "a record of the L2 action",
    (handover) => ({ ...handover, events: [...handover.events, { type: "action.kept", id: "flash" }] }),
    "holds a record `action.kept`",
  ],
  [
    "a file outside the repository",
    (handover) =>
      JSON.parse(
        JSON.stringify(handover).replace('"written":{"image"', '"written":{"../../image"'),
      ) as Handover,
    "../../image is outside the repository",
  ],
  ["no result of a check", without("check.finished"), "build did not pass in the verify job"],
  ["no result of the gate", without("gate.finished"), "release did not pass in the verify job"],
  ["no action", (handover) => ({ ...handover, actions: [] }), "flash was not shown to the reviewer"],
  [
    "another command",
    (handover) => ({ ...handover, actions: handover.actions.map((each) => ({ ...each, text: "true" })) }),
    "its command changed",
  ],
  [
    "another commit",
    (handover) => ({ ...handover, pipeline: { ...handover.pipeline, commit: "abc" } }),
    "is for commit abc",
  ],
  ["another build of Trellis", (handover) => ({ ...handover, trellis: "0.0.1" }), "had Trellis 0.0.1"],
  [
    "an age beyond `expires`",
    (handover) => ({ ...handover, made: new Date(Date.now() - 2 * 3_600_000).toISOString() }),
    "an approval of flash lasts 1h",
  ],
])("a handover with %s is refused", async (_what, change, why) => {
  const jobs = await new Jobs(
    `${BUILD}\n${action("flash", "release", "approval = { expires = 1h }")}`,
  ).handOver(change);
  await expectRefusal(jobs, why);
});

test("a handover is for one profile, one platform's job, and one release", async () => {
  const jobs = await new Jobs(`${BUILD}\n${action("flash", "release", "approval = { expires = 1h }")}`, {
    ".gitignore": "image",
  }).handOver();
  await expectRefusal(jobs, "another workflow, profile or params", { profile: "strict" });
  await expectRefusal(jobs, "no job of GitHub Actions or GitLab CI", {}, { GITLAB_CI: "" });
  await expectRefusal(jobs, "CI_PIPELINE_ID is not set", {}, { CI_PIPELINE_ID: "" });
  await jobs.release();
  await expect(jobs.release()).rejects.toThrow(".trellis/ already holds");
  expect(jobs.notes()).toEqual(["flash"]);
});

test("an approval that is checked in is refused", async () => {
  const jobs = new Jobs(`${BUILD}\n${action("flash", "release")}`);
  const cwd = jobs.origin.root;
  await trellis.run(await jobs.load(cwd));
  await trellis.approve(await trellis.propose("flash", { cwd }), { cwd });
  git(cwd, "add", "--force", ".trellis");
  jobs.origin.commit({});
  git(jobs.releasing, "pull", "--quiet");
  await expectRefusal(jobs, ".trellis/ is checked in");
});

test("an older pipeline's release job cannot go round signatures", async () => {
  const jobs = new Jobs(`${BUILD}\n${action("flash", "release", "approval = { count = 2 }")}`);
  await jobs.verify();
  await expect(jobs.propose()).rejects.toThrow("`flash` takes signed approvals");
  await expectRefusal(jobs, "`flash` takes signed approvals");
});

test("only a fresh `verify` that passed, and still holds, is handed over", async () => {
  const jobs = new Jobs(`${BUILD}\n${action("flash", "release")}`);
  await expect(jobs.propose()).rejects.toThrow("not of this profile and these params");
  await jobs.verify();
  write(join(jobs.verifying, "design.txt"), "other");
  await expect(jobs.propose()).rejects.toThrow("build.image no longer holds: design.txt changed");
  await jobs.verify();
  await jobs.verify();
  await expect(jobs.propose()).rejects.toThrow("build.image came from a cache");
  rmSync(join(jobs.verifying, "design.txt"));
  await jobs.verify();
  await expect(jobs.propose()).rejects.toThrow("did not pass");
  write(join(jobs.verifying, "design.txt"), "new");
  await trellis.run(await jobs.load(jobs.verifying));
  await expect(jobs.propose()).rejects.toThrow("not one `trellis verify --new`");
});

test("what cannot be carried or shown stops the verify job, before anyone is asked", async () => {
  const outside = new Jobs(
    `phase p { check c { run = "touch ../../out", outputs = { f = "../../out" } } }\n${action("flash", "p")}`,
  );
  await outside.verify();
  await expect(outside.propose()).rejects.toThrow("no plain file inside the repository");
  const unknown = new Jobs(`${BUILD}\n${action("flash", "release", 'inputs = ["*.cfg"]')}`);
  await unknown.verify();
  await expect(unknown.propose()).rejects.toThrow("flash cannot be shown to a reviewer");
});

test("a later action's missing tool stops the first one too", async () => {
  const loader: trellis.Adapter = {
    signature: { name: "vendor.load", kind: "action", doc: "", args: {}, outputs: {} },
    tools: [{ program: "vendor-loader", versionArgs: [], packages: "Buy it." }],
    run: () => Promise.reject(new Error("It must not start.")),
  };
  const second = 'action second: vendor.load { needs = [first], risk = L2, impact = ["Harm"] }';
  const jobs = await new Jobs(`${BUILD}\n${action("first", "release")}\n${second}`, {}, [loader]).handOver();
  await expectRefusal(jobs, "lacks the tool `vendor-loader`");
});

test("so does a later action's missing program", async () => {
  const jobs = new Jobs(
    `${BUILD}\n${action("erase", "release")}\n${action("load", "erase", "", "no-such-programmer")}`,
  );
  await expectRefusal(await jobs.handOver(), "lacks the program `no-such-programmer`");
});

test("an approval for another environment than the workflow's does not count", async () => {
  const jobs = new Jobs(
    `options = { ci = { environment = "plant" } }\n${BUILD}\n${action("flash", "release")}`,
  );
  await expectRefusal(await jobs.handOver(), 'names the environment "plant", and this job is for "bench"');
});

test("no reviewer is asked about a file that the release job would lack", async () => {
  const steps = `${BUILD.replace("cp design.txt", "touch map; cp design.txt")}\n${action("flash", "release", 'inputs = ["map"]')}`;
  await expect(new Jobs(steps).handOver()).rejects.toThrow(
    "flash reads map, which the release job would lack",
  );
});

test("an output that holds a secret is not handed over, unless a gate publishes it", async () => {
  const signing = (publish: string) =>
    new Jobs(`param key: secret
      mandatory phase p { check c { run = "echo \${key} > key", inputs = ["design.txt"], outputs = { key = "key" } } }
      gate release { needs = [p], publish = { file = ${publish} } }
      ${action("flash", "release")}`);
  vi.stubEnv("TRELLIS_SECRET_KEY", "hunter22");
  await expect(signing('"design.txt"').handOver()).rejects.toThrow("key holds a secret");
  expect(await (await signing("p.c.key").handOver()).release()).toMatchObject({ status: "passed" });
});
