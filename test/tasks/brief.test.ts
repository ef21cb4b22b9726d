import { describe, expect, test } from "vitest";
import { Project } from "../support/project.js";
import { agentIn, resume } from "./support.js";

describe("the brief", () => {
  const filler = Array.from({ length: 10 }, (_, n) => `guide other${n} { message = "Unrelated ${n}" }`).join(
    "\n",
  );
  const briefWith = (rule: string, task = "Round the invoice totals") =>
    agentIn(
      new Project(
        `policy p {\n${filler}\n${rule}\n}\nworkflow w { phase fix { task = "${task}", writes = ["src/billing/**"] } }`,
      ),
    ).next();

  test.each([
    ["path", 'write = ["src/billing/tax.ts"], message = "Mind it"', undefined],
    ["tag", 'message = "Mind it", options = { tags = ["invoices"] }', undefined],
    ["priority", 'message = "Mind it", options = { priority = 5 }', undefined],
    ["words", 'message = "A total is kept in cents"', undefined],
    ["Chinese words", 'message = "金额必须用整数"', "修复金额的舍入"],
  ])("ranks a guide by its %s", async (_by, body, task) => {
    const { guides, text } = await briefWith(`guide wanted { ${body} }`, task);
    expect(guides.map(({ id }) => id)).toEqual(["p.wanted", "p.other0", "p.other1", "p.other2"]);
    expect(text).toContain("(p.wanted)");
  });

  test.each(['write = ["web/**"]', 'options = { worktree = "*", priority = 9 }'])(
    "leaves out a guide with %s",
    async (body) => {
      expect((await briefWith(`guide far { message = "Round invoice totals", ${body} }`)).text).not.toContain(
        "p.far",
      );
    },
  );

  test("puts a pattern's exceptions into words, and counts the rules that have no room", async () => {
    const rules = ["a", "b", "c", "d", "e"].map(
      (name) =>
        `deny ${name} { exec = ["git clean -f !-n", "!git clean -f tmp"], message = "${"why ".repeat(75)}" }`,
    );
    const { text } = await briefWith(rules.join("\n"));
    expect(text).toContain("p.a: Never run `git clean -f` (without -n) (but not `git clean -f tmp`).");
    expect(text).toMatch(/why\n- And 2 more\./);
  });

  test("fits an agent's context, whatever it is given, and still says how to finish", async () => {
    const long = "word ".repeat(2000);
    const rules = Array.from(
      { length: 20 },
      (_, n) => `deny d${n} { exec = ["x${n}"], message = "${long}" }\nguide g${n} { message = "${long}" }`,
    );
    const writes = JSON.stringify(Array.from({ length: 500 }, (_, n) => `src/file${n}`));
    const project = new Project(
      `policy p {\n${rules.join("\n")}\n}\nworkflow w { phase fix { task = "${long}", writes = ${writes} } }`,
    );
    const agent = agentIn(project);
    await agent.next();
    for (let n = 0; n < 30; n++) {
      await agent.note({ text: long.slice(0, 4000), why: n % 2 ? "because" : undefined });
      project.write(`stray${n}`, "");
    }
    const { text } = (await agent.done()).brief;
    expect(text.length).toBeLessThan(10_000);
    expect(text).toContain("Run `trellis done`");
  });
});

describe("memory", () => {
  const SOURCE = `workflow w {
    param issue: string = "Totals are off"
    options = { memory = { every = 2 } }
    phase find { task = "Find why: \${issue}", writes = ["FOUND"], check found { run = "test -f FOUND" } }
    phase fix { needs = [find], task = "Fix it", check fixed { run = "test -f fixed" } }
  }`;

  test("is readable, is saved every few calls, and comes back in another process", async () => {
    const project = new Project(SOURCE);
    const agent = agentIn(project);
    await agent.next();
    await agent.note({ text: "Use cents\n# Not a heading", why: "floats drift" });
    await agent.note({ kind: "hint", text: "Start in tax.ts" });
    project.write("FOUND", "");
    await agent.done();
    await agent.write("tax.ts");
    expect(project.read(".trellis/memory/w.md")).not.toContain("- tax.ts");
    await agent.shell("ls");
    expect(project.read(".trellis/memory/w.md").replace(/^Run .*$/m, "Run")).toMatchInlineSnapshot(`
      "# w

      Run

      ## Goal
      - Find why: Totals are off

      ## Steps done
      - find: Find why: Totals are off

      ## Decisions
      - Use cents
          # Not a heading (why: floats drift)

      ## Changed files
      - FOUND
      - tax.ts

      ## Checks
      - find.found: pass

      ## Next
      - fix: Fix it

      ## Hint for the next task
      - Start in tax.ts
      "
    `);
    expect((await project.cli("next")).stdout).toMatch(/Use cents[^]*floats drift[^]*Start in tax\.ts/);
  });

  test("outlives a failed run, and ends with one that passes", async () => {
    const project = new Project(SOURCE);
    const agent = agentIn(project);
    await agent.note({ text: "For every run" });
    await agent.next();
    await agent.note({ text: "For this issue" });
    await agent.done();
    await project.run({ params: { issue: "Another" } });
    expect((await agent.brief()).memory?.facts).toEqual(["For every run"]);
    await project.run();
    expect((await agent.brief()).memory?.facts).toEqual(["For every run", "For this issue"]);
    project.write("FOUND", "");
    await agent.done();
    await agent.done();
    project.write("fixed", "");
    expect((await resume(project)).status).toBe("passed");
    expect((await agent.next({ workflow: "w" })).memory?.facts).toEqual(["For every run"]);
  });

  test("can be turned off", async () => {
    const project = new Project(SOURCE.replace("every = 2", "enabled = false"));
    expect((await agentIn(project).next()).memory).toBeUndefined();
    await expect(agentIn(project).note({ text: "x" })).rejects.toThrow("keeps no memory");
    expect(project.has(".trellis/memory")).toBe(false);
  });
});
