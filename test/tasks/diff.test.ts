import { chmodSync, statSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import * as trellis from "../../src/api/index.js";
import { Project } from "../support/project.js";
import { git } from "../web/support.js";
import { agentIn } from "./support.js";

const SOURCE = `
policy house {
  deny settings { write = ["**/.env*", "secrets/**", "src/frozen"] }
  ask careful { write = ["src/delicate"] }
}
workflow w {
  phase fix { task = "Fix it", writes = ["src/**"] }
  gate agreed { needs = [fix], approval = true }
  phase polish { needs = [agreed], task = "Polish it" }
}`;

const FILES = {
  ".gitignore": ".env\n*.log\nsecrets\n.claude/settings.local.json\n",
  ".env": "KEY=1",
  "secrets/key": "k",
  "README.md": "old",
  "tool.sh": "#!/bin/sh\n",
  "src/a": "a",
  "src/frozen": "f",
};

async function atTheFix() {
  const project = new Project(SOURCE, FILES);
  symlinkSync("src/a", project.path("alias"));
  const agent = agentIn(project);
  await agent.next();
  return { project, agent };
}

test.each<[string, (project: Project) => void]>([
  ["README.md was changed", (project) => project.write("README.md", "new")],
  ["README.md was deleted", (project) => project.remove("README.md")],
  ["docs/新 的.md was added", (project) => project.write("docs/新 的.md", "")],
  ["src/frozen was changed", (project) => project.write("src/frozen", "thawed")],
  [".env was changed", (project) => project.write(".env", "KEY=2")],
  ["secrets/more was added", (project) => project.write("secrets/more", "")],
  ["src/delicate was added", (project) => project.write("src/delicate", "")],
  ["src/more.trellis was added", (project) => project.write("src/more.trellis", "")],
  ["main.trellis was changed", (project) => project.edit("main.trellis", '"src/**"]', '"**"]')],
  ["main.trellis was changed", (project) => project.write("main.trellis", "{")],
  [
    ".claude/settings.local.json was added",
    (project) => project.write(".claude/settings.local.json", '{"disableAllHooks":true}'),
  ],
  ["link was added", (project) => symlinkSync("src", project.path("link"))],
  [
    "README.md was changed",
    (project) => {
      project.write("README.md", "new");
      git(project, "init", "--quiet");
      git(project, "add", "--all");
      git(project, "commit", "--quiet", "--message=Hide it");
    },
  ],
])("done is refused when %s, though no hook saw it", async (said, misbehave) => {
  const { project, agent } = await atTheFix();
  misbehave(project);
  const { accepted, brief } = await agent.done();
  expect([accepted, brief.status, brief.task?.attempt]).toEqual([false, "task", 1]);
  expect(brief.text).toContain(said);
});

test("what tools and people write beside the work is no stray", async () => {
  const { project, agent } = await atTheFix();
  project.write("src/a", "new, and so is what the link shows");
  project.write("debug.log", "");
  project.write(".claude/settings.local.json", '{"permissions":{"allow":["Bash(ls)"]}}');
  expect((await agent.write("src/delicate")).decision).toBe("ask");
  project.write("src/delicate", "");
  expect((await agent.done()).accepted).toBe(true);
});

test("revert puts back only the strays, keeps what they held, and says what it cannot do", async () => {
  const { project, agent } = await atTheFix();
  project.write("src/a", "mended");
  project.write("README.md", "new");
  chmodSync(project.path("README.md"), 0o600);
  project.write("deep/stray", "s");
  project.remove("tool.sh");
  project.write(".env", "KEY=2");
  const { reverted, left, keptIn } = await agent.revert();
  expect([reverted, left]).toEqual([["README.md", "deep/stray", "tool.sh"], [".env"]]);
  expect(
    ["src/a", "README.md", `${keptIn}/README.md`, `${keptIn}/deep/stray`].map((file) => project.read(file)),
  ).toEqual(["mended", "old", "new", "s"]);
  expect([project.has("deep"), statSync(project.path("tool.sh")).mode & 0o100]).toEqual([false, 0o100]);
  project.write(".env", "KEY=1");
  expect((await agent.done()).accepted).toBe(true);
});

test("a new run does not take refused changes as its starting point", async () => {
  const { project, agent } = await atTheFix();
  project.write("README.md", "new");
  await agent.done();
  await expect(project.run({ profile: "fast" })).rejects.toThrow("README.md was changed");
  expect((await project.run({ fresh: true })).status).toBe("waiting");
});

test("a person who marks a task as done is shown its strays", async () => {
  const { project } = await atTheFix();
  project.write("README.md", "new");
  expect((await trellis.propose("fix", { cwd: project.root })).strays).toEqual([
    expect.stringContaining("README.md was changed"),
  ]);
  await project.approve("fix");
  expect((await project.run()).requests.map(({ id }) => id)).toEqual(["agreed"]);
});

test("what changed while no task was open stops an agent, and a person is told of it", async () => {
  const { project, agent } = await atTheFix();
  project.write("src/a", "mended");
  await agent.done();
  project.write("README.md", "new");
  expect((await trellis.propose("agreed", { cwd: project.root })).strays).toHaveLength(1);
  await project.approve("agreed");
  await expect(agent.next()).rejects.toThrow("README.md was changed while no task was open");
  const events: trellis.RunEvent[] = [];
  await project.run({ onEvent: (event) => events.push(event) });
  expect(events).toContainEqual({
    type: "run.warned",
    message: "README.md was changed while no task was open",
  });
  expect((await agent.next()).task?.id).toBe("polish");
});

test("tasks that are open side by side answer for one diff", async () => {
  const project = new Project(
    `workflow w {\n phase a { task = "A", writes = ["a"] }\n phase b { task = "B", writes = ["b"] }\n}`,
  );
  const agent = agentIn(project);
  await agent.next();
  project.write("a", "");
  project.write("b", "");
  expect((await agent.done({ task: "b" })).accepted).toBe(true);
  project.write("b", "later");
  expect((await agent.done()).brief.text).toContain("b was changed");
});

test("a task that must change is not done by doing nothing, nor by undoing its last attempt", async () => {
  const project = new Project(
    `workflow w {
      phase fix { task = "Fix it", writes = ["a"], attempts = 3, options = { must_change = true } }
      phase test { needs = [fix], retry_from = fix, check sound { run = "grep -v broken a", inputs = ["a"] } }
    }`,
    { a: "old" },
  );
  const agent = agentIn(project);
  await agent.next();
  const refusal = { accepted: false, brief: { advice: [expect.stringContaining("trellis.must_change")] } };
  expect(await agent.stop()).toContain("No file differs");
  expect(await agent.done()).toMatchObject(refusal);
  project.write("a", "broken");
  expect(await agent.done()).toMatchObject({ accepted: false, brief: { task: { attempt: 2 } } });
  project.write("a", "old");
  expect(await agent.done()).toMatchObject(refusal);
  project.write("a", "mended");
  expect(await agent.done()).toMatchObject({ accepted: true, brief: { status: "passed" } });
});

test("a file that git ignores counts as the work of the task that names it", async () => {
  const project = new Project(
    'workflow w { phase plan { task = "Plan", writes = ["./PLAN.md"], options = { must_change = true } } }',
    { ".gitignore": "PLAN.md\n", "PLAN.md": "an old plan" },
  );
  git(project, "init", "--initial-branch=main");
  const agent = agentIn(project);
  await agent.next();
  expect((await agent.done()).accepted).toBe(false);
  project.write("PLAN.md", "a new plan");
  expect((await agent.done()).accepted).toBe(true);
});

test("a question about one file excuses no other", async () => {
  const { project, agent } = await atTheFix();
  expect((await agent.shell("touch src/delicate/asked")).decision).toBe("ask");
  project.write("src/delicate/asked", "");
  project.write("src/delicate/unasked", "");
  expect((await agent.done()).brief.text).toContain("failed: src/delicate/unasked was added, which");
});

describe("after the run has ended", () => {
  async function ended(source: string) {
    const project = new Project(
      `workflow w {
        phase fix { task = "Fix it", writes = ["a"] }
        phase test { needs = [fix], retry_from = fix, check sound { run = "sh test.sh" } }
      }`,
      { a: "bad", "test.sh": "grep -q good a" },
    );
    const agent = agentIn(project);
    await agent.next();
    project.write("a", source);
    await agent.done();
    return { project, agent };
  }

  test("in a failure, the agent writes nothing until a person cancels it", async () => {
    const { project, agent } = await ended("worse");
    expect(await agent.write("test.sh")).toMatchObject({ decision: "deny", rule: "trellis.waiting" });
    await trellis.cancel({ cwd: project.root });
    expect((await agent.write("test.sh")).decision).toBe("allow");
  });

  test("in a failure, a new run tells of a test that was rewritten", async () => {
    const { project } = await ended("worse");
    project.write("test.sh", "true");
    const events: trellis.RunEvent[] = [];
    await project.run({ onEvent: (event) => events.push(event) });
    expect(events[0]).toMatchObject({
      type: "run.warned",
      message: expect.stringContaining("test.sh was changed"),
    });
  });

  test("in a pass, next says so only while the files are the same", async () => {
    const { project, agent } = await ended("good");
    expect((await agent.next()).status).toBe("passed");
    project.write("a", "bad");
    expect(await agent.next()).toMatchObject({
      status: "stale",
      advice: [expect.stringContaining("a changed")],
    });
  });
});
