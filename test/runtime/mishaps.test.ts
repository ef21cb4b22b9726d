import { appendFileSync, cpSync, mkdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { execa, execaSync } from "execa";
import { describe, expect, test, vi } from "vitest";
import * as trellis from "../../src/api/index.js";
import { copyOf, projectBefore, recover } from "../support/crash.js";
import { BIN, isAlive, Project, scratchFolder } from "../support/project.js";

const waitFor = (file: string) => `while [ ! -e ${file} ]; do sleep 0.02; done`;
const L2 = 'risk = L2, impact = ["board"]';

const canMount = !execaSync("unshare", ["-rm", "mount", "-t", "tmpfs", "none", tmpdir()], { reject: false })
  .failed;

/** Runs a command with `.trellis` on a real, small disk of its own, of which only so much is free. */
async function withRoom(project: Project, kilobytes: number, command: string) {
  const kept = scratchFolder();
  mkdirSync(project.path(".trellis"), { recursive: true });
  cpSync(project.path(".trellis"), `${kept}/before`, { recursive: true });
  const script = `
    mount -t tmpfs -o size=2m none .trellis && cp -a "$1/before/." .trellis || exit 99
    head -c ${kilobytes}k /dev/zero > .trellis/room; cat /dev/zero > .trellis/filler 2>/dev/null; rm .trellis/room
    "$2" "$3" ${command}; code=$?
    rm .trellis/filler; cp -a .trellis "$1/after"; exit $code`;
  const result = await execa("unshare", ["-rm", "sh", "-c", script, "sh", kept, process.execPath, BIN], {
    cwd: project.root,
    reject: false,
    all: true,
  });
  project.remove(".trellis");
  cpSync(`${kept}/after`, project.path(".trellis"), { recursive: true });
  return result;
}

describe.skipIf(!canMount)("a full disk", () => {
  test.each([2, 4])(
    "at any point of command %i stops it with a clear error, and the next goes on",
    async (position) => {
      const before = await projectBefore(position);
      let kilobytes = 0;
      for (; ; kilobytes += kilobytes < 24 ? 4 : 32) {
        const project = copyOf(before);
        const { exitCode, all } = await withRoom(project, kilobytes, "run");
        await recover(project);
        if (exitCode === 3) break;
        expect([exitCode, all]).toEqual([4, expect.stringContaining("error: The disk is full")]);
      }
      expect(kilobytes).toBeGreaterThan(0);
    },
  );

  test("is no pass for a tool that wrote a part of its output and exited with 0", async () => {
    const run = "head -c 1000k /dev/zero > image; true";
    const project = new Project(
      `workflow w { phase p { check c { dir = ".trellis", run = "${run}", inputs = ["main.trellis"] } } }`,
    );
    await withRoom(project, 200, "run");
    expect(project.read(project.journal())).not.toContain("check.finished");
  });

  test("does not cut off an action that fills it", async () => {
    const fills = "cat /dev/zero >> .trellis/filler; seq 50000; sleep 0.1; echo whole >> ../notes";
    const project = new Project(
      `workflow w { action flash { ${L2}, inputs = ["main.trellis"], run = "${fills}" } }`,
    );
    await project.run();
    await project.approve("flash");
    await withRoom(project, 100, "run");
    await project.run();
    expect(project.notes()).toEqual(["whole"]);
  });
});

test("of several commands at once, one runs the approved action", async () => {
  const project = await projectBefore(4);
  const results = await Promise.all(
    ["run", "run", "resume", "run", "verify"].map((command) => project.cli(command)),
  );
  for (const { exitCode, stderr } of results)
    expect(exitCode === 4 ? stderr : exitCode).toBeOneOf([0, 3, expect.stringContaining("locked")]);
  await recover(project);
  expect(project.notes()).toEqual(["flashed", "started"]);
});

test("Ctrl-C inside an action ends it, and leaves its outcome to a person", async () => {
  const run = `echo ran >> ../notes; echo $$ > ../pid; ${waitFor("../never")}`;
  const project = new Project(`workflow w { action flash { ${L2}, run = "${run}" } }`);
  await project.run();
  await project.approve("flash");
  const running = project.cli("run");
  await project.appears("../pid");
  running.kill("SIGINT");
  expect((await running).exitCode).toBe(130);
  expect(await isAlive(project.read("../pid"))).toBe(false);
  expect(await project.cli("status")).toMatchObject({
    exitCode: 3,
    stdout: expect.stringContaining("trellis resolve flash"),
  });
  await expect(trellis.cancel({ cwd: project.root })).rejects.toThrow("outcome of flash is unknown");
  expect(await trellis.resume(await trellis.loadRun({ cwd: project.root }))).toMatchObject({
    unknownOutcomes: ["flash"],
  });
  expect(project.notes()).toEqual(["ran"]);
});

describe("what a killed command leaves running", () => {
  const lingers = `test -e ../pid || { echo $$ > ../pid.new; mv ../pid.new ../pid; ${waitFor("../go")}; }`;
  const killed = async (project: Project) => {
    const running = project.cli("run");
    await project.appears("../pid");
    running.kill("SIGKILL");
    await running;
    return project.read("../pid").trim();
  };

  test("is ended by the next if it is a check, which could still write outputs", async () => {
    const project = new Project(`workflow w { phase p { check c { run = "${lingers}" } } }`);
    const pid = await killed(project);
    expect(await isAlive(pid)).toBe(true);
    expect((await project.run()).status).toBe("passed");
    expect(await isAlive(pid)).toBe(false);
  });

  test("is named, left alone and not approved again, if it is an action", async () => {
    const project = new Project(`workflow w { action flash { ${L2}, run = "${lingers}" } }`);
    await project.run();
    await project.approve("flash");
    const pid = await killed(project);
    expect((await project.cli("run")).stdout).toMatch(new RegExp(`still running, as process .*${pid}`));
    await trellis.resolve("flash", "failed", { cwd: project.root });
    await project.run({ fresh: true });
    await expect(project.approve("flash")).rejects.toThrow("is still running");
    expect(await isAlive(pid)).toBe(true);
    project.write("../go", "");
    await vi.waitFor(() => project.approve("flash"), { timeout: 60_000 });
  });
});

describe("a journal that has lost its end", () => {
  const cutBefore = (project: Project, type: string, keptBytes: number) => {
    const text = project.read(project.journal());
    const start = text.lastIndexOf("\n", text.lastIndexOf(`"type":"${type}"`)) + 1;
    project.write(project.journal(), text.slice(0, start + keptBytes));
  };

  test.each([0, 40])(
    "does not give a spent approval back (%i bytes of the start are left)",
    async (keptBytes) => {
      const project = await projectBefore(5);
      cutBefore(project, "action.started", keptBytes);
      expect(await project.run()).toMatchObject({ status: "waiting", unknownOutcomes: ["flash"] });
      await trellis.resolve("flash", "done", { cwd: project.root });
      expect(await project.run()).toMatchObject({ unknownOutcomes: [], requests: [{ id: "start" }] });
      expect(project.notes()).toEqual(["flashed"]);
      expect(trellis.verifyTraces({ cwd: project.root })).toMatchObject([{ intact: false }]);
    },
  );

  test.each([
    ["approval.rejected", (cwd: string) => trellis.reject("flash", { cwd })],
    ["run.cancelled", (cwd: string) => trellis.cancel({ cwd })],
  ])("does not forget %s", async (type, withdraw) => {
    const project = await projectBefore(4);
    await withdraw(project.root);
    cutBefore(project, type, 30);
    expect((await project.run()).status).not.toBe("passed");
    expect(project.notes()).toEqual([]);
  });

  test.each(['{"type":"check.fini', '{"at":"20\n', "\0\0\0\0"])(
    "goes on past the scrap %j",
    async (scrap) => {
      const project = await projectBefore(4);
      appendFileSync(project.path(project.journal()), scrap);
      await recover(project);
      expect(trellis.verifyTraces({ cwd: project.root })).toMatchObject([
        { intact: true, notes: [expect.stringContaining("cut short")] },
      ]);
    },
  );
});
