import { execaSync } from "execa";
import { afterEach, describe, expect, test, vi } from "vitest";
import * as trellis from "../../src/api/index.js";
import { checkOf, Project, statuses, stepOf } from "../support/project.js";
import { addKeys } from "../support/ssh.js";

const flash = (approval: string, more = "") =>
  `action flash { risk = L2, impact = ["board"], inputs = ["image"], run = "echo flashed >> ../notes", ${approval} ${more} }`;
const BOTH = 'approval = { by = ["ann", "ben"], count = 2 }';

async function waiting(body: string, allowed = ["ann", "ben", "cat"]) {
  const project = new Project(`workflow w {\n${body}\n}`, { image: "1" });
  const keys = addKeys(project, ["ann", "ben", "cat", "eve"]);
  if (allowed.length > 0)
    project.write("allowed_signers", allowed.map((name) => `${name} ${keys[name]}`).join(""));
  await project.run();
  const approve = (name: string, id = "flash") => project.approve(id, { key: `../${name}` });
  return { project, keys, approve };
}

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

describe("signed approvals", () => {
  test("an action waits for as many different people as `count` says", async () => {
    const { project, approve } = await waiting(flash(BOTH));
    for (let time = 0; time < 2; time++) {
      expect(await approve("ann")).toBe("ann");
      expect((await project.run()).status).toBe("waiting");
    }
    expect(await trellis.status({ cwd: project.root })).toMatchObject([
      { pending: [{ approvedBy: ["ann"], needed: 2, state: "waiting" }] },
    ]);
    await approve("ben");
    expect([(await project.run()).status, project.notes()]).toEqual(["passed", ["flashed"]]);
  });

  test.each([
    ["cat", "is an allowed signer whom `by` does not name"],
    ["eve", "is no allowed signer"],
  ])("%s cannot approve, who %s", async (name) => {
    const { project, approve } = await waiting(flash('approval = { by = ["ann"] }'));
    await expect(approve(name)).rejects.toThrow("is not an allowed key of ann");
    expect((await project.run()).status).toBe("waiting");
    expect(project.read(".trellis/audit.log")).toContain('"decision":"deny"');
  });

  test("a name with no key behind it approves nothing", async () => {
    vi.stubEnv("GIT_CONFIG_GLOBAL", "/dev/null");
    const { project } = await waiting(flash('approval = { by = ["ann"] }'));
    await expect(project.approve("flash", { by: "ann" })).rejects.toThrow("it takes a signature");
  });

  test("one key under two names, and two keys of one name, are one person", async () => {
    const { project, keys, approve } = await waiting(flash("approval = { count = 2 }"));
    project.write("allowed_signers", `ann ${keys["ann"]}ann ${keys["cat"]}`);
    await approve("ann");
    await approve("cat");
    expect((await project.run()).status).toBe("waiting");
    project.write("allowed_signers", `alias ${keys["cat"]}ann ${keys["cat"]}`);
    expect(await approve("cat")).toBe("alias");
    expect([(await project.run()).status, project.notes()]).toEqual(["waiting", []]);
  });

  test("approvals of different files do not add up", async () => {
    const { project, approve } = await waiting(flash(BOTH));
    await approve("ann");
    project.write("image", "2");
    await approve("ben");
    expect([(await project.run()).status, project.notes()]).toEqual(["waiting", []]);
  });

  test("a key that is taken off the list before the start no longer counts", async () => {
    const { project, keys, approve } = await waiting(flash('approval = { by = ["ann"] }'));
    await approve("ann");
    project.write("allowed_signers", `ann ${keys["eve"]}`);
    expect((await project.cli("run")).stdout).toContain(
      "the approval by ann has no signature that the allowed signers accept",
    );
    expect(project.notes()).toEqual([]);
  });

  test.each(["a signature of another run", "no signature"])(
    "a record with %s does not count",
    async (kind) => {
      const { project, approve } = await waiting(flash('approval = { by = ["ann"] }'));
      await approve("ann");
      const { records } = await trellis.trace({ cwd: project.root });
      const {
        at: _at,
        hash: _hash,
        signature,
        ...given
      } = records.find((record) => record.type === "approval.given")!;
      await project.run({ fresh: true });
      await project.append(kind === "no signature" ? given : { ...given, signature });
      expect([(await project.run()).status, project.notes()]).toEqual(["waiting", []]);
    },
  );

  test("git's settings name the key, the signers and what is revoked", async () => {
    const { project, keys } = await waiting(flash('approval = { by = ["ann"] }'), []);
    const git = (...args: string[]) => execaSync("git", args, { cwd: project.root });
    project.write("../signers", `ann ${keys["ann"]}`);
    git("init", "--quiet");
    git("config", "user.signingKey", "../ann");
    git("config", "gpg.ssh.allowedSignersFile", "../signers");
    await project.run();
    expect(await project.approve("flash")).toBe("ann");
    git("config", "gpg.ssh.revocationFile", project.path("../ann.pub"));
    expect([(await project.run()).status, project.notes()]).toEqual(["waiting", []]);
    git("config", "--unset", "gpg.ssh.revocationFile");
    expect((await project.run()).status).toBe("passed");
  });

  test("`options.signers` names the file, and a missing one is told of", async () => {
    const { project, keys, approve } = await waiting(
      `options = { signers = "keys/team" }\n${flash('approval = { by = ["ann"] }')}`,
    );
    await expect(approve("ann")).rejects.toThrow("keys/team is missing");
    project.write("keys/team", `ann ${keys["ann"]}`);
    await approve("ann");
    expect((await project.run()).status).toBe("passed");
  });

  test("a gate and a tick hold only while their signatures do", async () => {
    const by = 'approval = { by = ["ann"] }';
    const { project, approve } = await waiting(`
      checklist look {
        item built { run = "true", inputs = ["image"] }
        item seen { confirm = "It is wired", ${by} }
      }
      gate g { needs = [look], approval = { by = ["ben"] } }`);
    await approve("ann", "look.seen");
    await project.run();
    await approve("ben", "g");
    expect(statuses(await project.run())).toEqual({ look: "passed", g: "passed" });
    const signers = project.read("allowed_signers");
    for (const name of ["ann", "ben"]) {
      project.write("allowed_signers", signers.replace(`${name} `, "other "));
      expect(await project.gate("g")).toMatchObject({
        open: false,
        reason: expect.stringContaining(`by ${name}`),
      });
    }
  });

  test("the command signs with --key, and says how many are missing", async () => {
    const { project } = await waiting(flash(BOTH));
    const { stdout } = await project.cli("approve flash --yes --key ../ben");
    expect(stdout).toContain("2 of ann, ben must sign.");
    expect(stdout).toContain("flash is approved by ben. It waits for 1 more approval.");
  });
});

describe("`expires`", () => {
  const after = (minutes: number) =>
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + minutes * 60_000 });

  test.each([
    [59, "passed"],
    [61, "waiting"],
    [-10, "waiting"],
  ])("%i minutes after an approval of an hour, the run has %s", async (minutes, status) => {
    const { project } = await waiting(flash("approval = { expires = 1h }"));
    await project.approve("flash");
    after(minutes);
    expect((await project.run()).status).toBe(status);
    expect(project.notes()).toHaveLength(status === "passed" ? 1 : 0);
  });

  test("closes a gate, and holds back the action behind it", async () => {
    const { project } = await waiting(`gate g { approval = { expires = 1h } }\n${flash("needs = [g]")}`);
    await project.approve("g");
    await project.run();
    await project.approve("flash");
    after(61);
    expect(await project.gate("g")).toMatchObject({
      open: false,
      reason: expect.stringContaining("expired after 1h"),
    });
    expect([statuses(await project.run()), project.notes()]).toEqual([
      { g: "waiting", flash: "blocked" },
      [],
    ]);
  });
});

test("an L1 action with `approval` waits too", async () => {
  const { project } = await waiting('action a { risk = L1, approval = true, run = "echo ran >> ../notes" }');
  expect(project.notes()).toEqual([]);
  await project.approve("a");
  expect([(await project.run()).status, project.notes()]).toEqual(["passed", ["ran"]]);
});

describe("reject", () => {
  const UNDO = 'action undo { risk = L1, run = "echo undone >> ../notes" }';

  test("overrules an approval, fails the action unstarted and calls no handler; a new run asks again", async () => {
    const { project } = await waiting(`${flash("on_failure = undo")}\n${UNDO}`);
    await project.approve("flash");
    expect((await project.cli(["reject", "flash", "--reason", "wrong board"])).exitCode).toBe(0);
    await expect(project.approve("flash")).rejects.toThrow("rejected it (wrong board)");
    expect((await project.cli("status")).exitCode).toBe(1);
    const summary = await project.run();
    expect(stepOf(summary, "flash")).toMatchObject({
      status: "failed",
      reason: expect.stringContaining("wrong board"),
    });
    expect([summary.failedActions, project.notes()]).toEqual([[], []]);
    expect((await trellis.resume(await trellis.loadRun({ cwd: project.root }))).status).toBe("failed");
    expect([(await project.run()).status, project.notes()]).toEqual(["waiting", []]);
  });

  test("closes a gate for these files, and it asks again for others", async () => {
    const { project } = await waiting(
      'phase p { task = "Plan", writes = ["image"] }\ngate g { needs = [p], approval = true }',
    );
    await project.approve("p");
    const { run } = await project.run();
    await trellis.reject("g", { cwd: project.root });
    project.write("image", "2");
    expect(await project.run()).toMatchObject({ run, status: "waiting", requests: [{ id: "g" }] });
    await trellis.reject("g", { cwd: project.root });
    expect(statuses(await project.run())).toEqual({ p: "passed", g: "failed" });
  });

  test("fails a `confirm` item, and refuses a task", async () => {
    const { project } = await waiting(
      'checklist c { item i { confirm = "It is safe" } }\nphase p { task = "Work" }',
    );
    await trellis.reject("c.i", { cwd: project.root, by: "ann" });
    await expect(trellis.reject("p", { cwd: project.root })).rejects.toThrow("cannot be rejected");
    expect(checkOf(await project.run(), "c.i")).toMatchObject({
      status: "failed",
      summary: "ann rejected it",
    });
  });
});

test("a failed L2 action shows its own error, asks what to do, and the next approval shows the error again", async () => {
  const { project } = await waiting(
    flash("").replace("echo flashed >> ../notes", "echo try >> ../notes; echo no JTAG chain >&2; false"),
  );
  await project.approve("flash");
  const { exitCode, stdout } = await project.cli("run");
  expect([exitCode, stdout]).toEqual([1, expect.stringMatching(/│ no JTAG chain[^]*Should it run again\?/)]);
  expect(await project.cli("resume")).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("never retried"),
  });
  expect((await project.run()).status).toBe("waiting");
  expect((await project.cli("approve flash")).stdout).toMatch(/It failed when it last ran[^]*no JTAG chain/);
  expect(project.notes()).toEqual(["try"]);
});
