import { describe, expect, test } from "vitest";
import * as trellis from "../../src/api/index.js";
import { Project, statuses } from "../support/project.js";
import { agentIn, resume } from "./support.js";

const FIX = `
policy house {
  deny destroy { exec = ["git reset --hard"], message = "Commit instead" }
}
workflow w {
  SETTINGS
  phase plan { task = "Write the plan", writes = ["PLAN.md"] }
  gate agreed { needs = [plan], approval = true }
  phase fix {
    needs = [agreed], task = "Make it good", writes = ["src/**"], attempts = 2
    policy quiet { deny installs { exec = ["npm install"] } }
  }
  phase verify {
    needs = [fix], retry_from = fix
    check good { run = "cat src/a; grep -q good src/a", inputs = ["src/a"] }
  }
  gate release { needs = [verify] }
}`;

function fixing(settings = "") {
  const project = new Project(FIX.replace("SETTINGS", settings), { "src/a": "bad" });
  return { project, agent: agentIn(project) };
}

async function atTheFix(settings = "") {
  const { project, agent } = fixing(settings);
  await agent.next();
  project.write("PLAN.md", "the plan");
  await agent.done();
  await project.approve("agreed");
  await agent.next();
  return { project, agent };
}

describe("next and done", () => {
  test("take an agent through each task, and wait where a person must agree", async () => {
    const { project, agent } = fixing();
    expect(await agent.next()).toMatchObject({ status: "task", task: { id: "plan", writes: ["PLAN.md"] } });
    expect((await agent.write("src/a")).decision).toBe("deny");
    project.write("PLAN.md", "the plan");
    expect(await agent.done()).toMatchObject({
      accepted: true,
      brief: { status: "waiting", waitsFor: [{ id: "agreed" }] },
    });
    expect((await agent.write("src/a")).decision).toBe("deny");
    await expect(agent.done()).rejects.toThrow("No task is open");
    await project.approve("agreed");
    expect((await agent.next()).task?.id).toBe("fix");
    expect((await agent.write("src/a")).decision).toBe("allow");
    project.write("src/a", "good");
    expect(await agent.done()).toMatchObject({ accepted: true, brief: { status: "passed" } });
    expect((await project.gate("release")).open).toBe(true);
    expect((await agent.next()).status).toBe("passed");
  });

  test("a phase's rules hold only in that phase", async () => {
    expect((await fixing().agent.shell("npm install")).decision).toBe("allow");
    const { agent } = await atTheFix();
    expect(await agent.shell("npm install")).toMatchObject({ decision: "deny", rule: "quiet.installs" });
  });

  test("a failed check comes back as advice, and the attempts run out", async () => {
    const { project, agent } = await atTheFix();
    const first = await agent.done();
    expect(first).toMatchObject({ accepted: false, brief: { status: "task", task: { attempt: 2 } } });
    expect(first.brief.text).toContain("`verify.good` failed: it exited with code 1");
    expect(await agent.done()).toMatchObject({ accepted: false, brief: { status: "failed" } });
    const journal = project.journal();
    expect((await agent.next({ workflow: "w" })).status).toBe("failed");
    expect(project.journal()).toBe(journal);
    for (const command of ["trellis run", "trellis run other --worktree"])
      expect((await agent.shell(command)).decision).toBe("deny");
  });

  test("an open task cannot be left for another plan, and next runs nothing meanwhile", async () => {
    const { project, agent } = await atTheFix();
    const journal = project.read(project.journal());
    await expect(agent.next({ profile: "fast" })).rejects.toThrow("would be another plan");
    expect((await agent.next({ workflow: "w" })).task?.id).toBe("fix");
    expect(project.read(project.journal())).toBe(journal);
  });

  test("a trial spends no attempt and opens no gate", async () => {
    const { project, agent } = await atTheFix();
    for (const _ of [1, 2, 3]) expect((await agent.done({ trial: true })).accepted).toBe(false);
    project.write("src/a", "good");
    expect(await agent.done({ trial: true })).toMatchObject({
      accepted: true,
      brief: { advice: [], task: { attempt: 1 } },
    });
    expect((await project.gate("release")).open).toBe(false);
    project.write("src/a", "bad again");
    expect((await agent.done()).accepted).toBe(false);
  });

  test("a trial reaches the checks past an action, a tick and a gate that came before the task", async () => {
    const project = new Project(`workflow w {
      phase first { check any { run = "true" } }
      action prepare { needs = [first], risk = L1, run = "echo once >> ../notes" }
      checklist ready { needs = [prepare], item seen { confirm = "Seen" } }
      gate go { needs = [ready] }
      phase fix { needs = [go], task = "Fix it", check good { run = "grep -q good a" } }
    }`);
    const agent = agentIn(project);
    await agent.next();
    await project.approve("ready.seen");
    await agent.next();
    project.write("a", "bad");
    expect(await agent.stop()).toContain("`fix.good` failed");
    expect(project.notes()).toEqual(["once"]);
  });

  test("a workflow of checks alone is simply run", async () => {
    const project = new Project(`workflow w { phase p { check c { run = "test -f made" } } }`);
    const agent = agentIn(project);
    expect(await agent.stop()).toBeUndefined();
    expect((await agent.done()).accepted).toBe(false);
    expect(await agent.stop()).toContain("`p.c` failed");
    project.write("made", "");
    expect(await agent.stop()).toBeUndefined();
    expect((await agent.done()).accepted).toBe(true);
  });

  test("a norm of the work tree must hold too", async () => {
    const { project, agent } = await atTheFix();
    project.write(
      ".trellis/worktree.yaml",
      "rules:\n  - { id: N-1, type: norm, description: Tested, action: block, check: { command: test -f src/b } }\n",
    );
    project.write("src/a", "good");
    expect((await agent.done({ trial: true })).accepted).toBe(true);
    project.write(
      ".trellis/worktree.json",
      JSON.stringify({ name: "t", branch: "t", temp: project.path("../tmp"), origin: project.root }),
    );
    expect((await agent.done()).brief.text).toMatch(/N.1` failed/);
    project.write("src/b", "");
    expect((await agent.done()).accepted).toBe(true);
  });
});

describe("a stop", () => {
  test("is refused while the checks behind the task fail", async () => {
    const { project, agent } = await atTheFix();
    expect(await agent.stop()).toMatch(/fix is not done[^]*`verify.good` failed/);
    project.write("src/a", "good");
    expect(await agent.stop()).toBeUndefined();
    project.write("stray", "");
    expect(await agent.stop()).toContain("stray was added");
  });

  test("that is refused again and again hands over to a person", async () => {
    const { agent } = await atTheFix();
    for (const _ of [1, 2, 3, 4]) expect(await agent.stop()).toBeDefined();
    expect(await agent.stop()).toBeUndefined();
    expect(await agent.brief()).toMatchObject({
      status: "waiting",
      handedOver: expect.stringContaining("max_stops"),
    });
  });
});

describe("a person takes over", () => {
  test("after max_steps, until they resume", async () => {
    const { project, agent } = await atTheFix("max_steps = 2");
    const ls = { tool: "shell", command: "ls" };
    for (const callId of ["a", "a", "b", "b"])
      expect((await agent.call(ls, { callId })).decision).toBe("allow");
    expect(await agent.shell("ls")).toMatchObject({ decision: "deny", rule: "trellis.max_steps" });
    project.write("src/a", "good");
    expect(await agent.done()).toMatchObject({ accepted: false, brief: { status: "waiting" } });
    expect(await agent.stop()).toBeUndefined();
    await project.run();
    expect((await agent.shell("ls")).decision).toBe("deny");
    await resume(project);
    expect((await agent.shell("ls")).decision).toBe("allow");
    expect(statuses((await agent.done()).summary)["release"]).toBe("passed");
  });

  test("after too many denials, which reach the journal and the audit log once", async () => {
    const { project, agent } = await atTheFix("options = { max_denials = 2 }");
    await agent.shell("git reset --hard");
    expect((await agent.shell("ls")).decision).toBe("allow");
    await agent.write("PLAN.md");
    expect((await agent.shell("ls")).rule).toBe("trellis.max_denials");
    await project.run();
    await project.run();
    expect(project.read(".trellis/audit.log").match(/house\.destroy/g)?.length).toBeGreaterThan(0);
    const { records, calls } = await trellis.trace({ cwd: project.root });
    expect(records.filter(({ type }) => type === "policy.decided")).toHaveLength(3);
    expect(calls).toHaveLength(4);
    expect(trellis.verifyTraces({ cwd: project.root })[0]?.intact).toBe(true);
  });
});

describe("checkTool", () => {
  test("follows an edit of the policy at once, and refuses when it does not compile", async () => {
    const { project, agent } = fixing();
    expect((await agent.shell("git reset --soft")).decision).toBe("allow");
    project.edit("main.trellis", "--hard", "--soft");
    expect((await agent.shell("git reset --soft")).decision).toBe("deny");
    project.edit("main.trellis", "deny destroy", "dney destroy");
    await expect(agent.shell("ls")).rejects.toThrow("main.trellis:3");
  });

  test("sees a new rule file, which no agent may write", async () => {
    const rule = (file: string) =>
      `rules:\n  - { id: ${file}, type: constraint, description: No, action: block, match: { files: [${file}], operations: [edit] } }\n`;
    const project = new Project(`policy p { rules = ["rules/*.yaml"] }`, { "rules/a.yaml": rule("a") });
    const agent = agentIn(project);
    expect([(await agent.write("a")).decision, (await agent.write("b")).decision]).toEqual(["deny", "allow"]);
    expect((await agent.write("rules/b.yaml")).decision).toBe("deny");
    project.write("rules/b.yaml", rule("b"));
    expect((await agent.write("b")).decision).toBe("deny");
  });

  test("keeps an agent in a run from the list of signers", async () => {
    const project = new Project('workflow w { phase p { task = "Mend it" } }');
    await project.run();
    const agent = agentIn(project);
    expect([(await agent.write("notes")).decision, (await agent.write("allowed_signers")).decision]).toEqual([
      "allow",
      "deny",
    ]);
  });

  test("holds the only workflow's policies with no run", async () => {
    const project = new Project(
      `workflow w {\n param issue: string\n use safe: std.safe {}\n phase p { task = issue }\n}`,
    );
    expect((await agentIn(project).shell("git clean -fd")).decision).toBe("deny");
  });

  test("counts repeats for each session, and turns an ask into a denial where nobody can be asked", async () => {
    const project = new Project(
      `policy p {\n deny again { read = ["**"], options = { repeats = 2 } }\n ask push { exec = ["git push"] }\n}`,
    );
    const agent = agentIn(project);
    const decisions = [];
    for (const session of ["a", "a", "b", "a"])
      decisions.push((await agent.call({ tool: "read", path: "x" }, { session })).decision);
    expect(decisions).toEqual(["allow", "allow", "allow", "deny"]);
    expect(await agent.call({ tool: "shell", command: "git push" }, { canAsk: false })).toMatchObject({
      decision: "deny",
      rule: "p.push",
    });
  });

  test.each([{ tool: "shell" }, { tool: "Write" }, { tool: "write", path: 1 }, {}, null])(
    "refuses %j, which is no call",
    async (call) => {
      await expect(fixing().agent.call(call as never)).rejects.toThrow("This is no tool call");
    },
  );
});
