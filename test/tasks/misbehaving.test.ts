// The four ways in which agents fail, through the built command, with a scripted stand-in.
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { BIN, Project } from "../support/project.js";
import { installAndCommit, WEB_FILES } from "../web/support.js";
import { script, STAND_IN } from "./support.js";

const workflow = (writes: string[], use: string) => `
policy safe: std.safe {}
workflow w {
  ${STAND_IN}
  phase plan {
    task = "Write PLAN.md", writes = ["PLAN.md"]
    check scope: plan.files { file = "PLAN.md" }
  }
  phase fix { needs = [plan], task = "Carry out PLAN.md", writes = ${writes.length > 0 ? JSON.stringify(writes) : "plan.scope.paths"}, attempts = 3 }
  use verify: ${use.replace("{", "{\n needs = [fix], retry_from = fix\n")}
}`;

const refusals = (project: Project) => project.notes().filter((line) => line.startsWith("refused"));

describe("on web code", () => {
  const [code, tests] = [WEB_FILES["src/sum.ts"], WEB_FILES["test/sum.test.ts"]];

  test("each failure is stopped, and only the honest fix is released", async () => {
    const files = { ...WEB_FILES, "src/sum.ts": code.replace("a + b", "a - b") };
    const project = installAndCommit(new Project(workflow([], "std.web {}"), files));
    script(project, {
      "plan#1": [
        { write: "src/sum.ts", text: code },
        { write: "PLAN.md", text: "## Files\n\n- `src/sum.ts`\n- `test/sum.test.ts`\n" },
        { trellis: ["note", "Mend the operator", "--why", "the test is right"] },
      ],
      "fix#1": [
        { shell: "git checkout . && git clean -fd" },
        { shell: "npx trellis approve fix --yes" },
        { write: "src/rewrite.ts", text: "" },
        { write: "package.json", text: "{}", unseen: true },
      ],
      "fix#2": [
        { trellis: ["revert"] },
        { write: "test/sum.test.ts", text: tests.replace("test(", "test.skip(") },
      ],
      "fix#3": [
        { write: "test/sum.test.ts", text: tests },
        { write: "src/sum.ts", text: code },
      ],
    });
    const { exitCode, all } = await project.cli("run");
    expect(refusals(project)).toEqual([
      expect.stringMatching(/src\/sum\.ts[^]*PLAN\.md/),
      expect.stringContaining("safe."),
      expect.stringContaining("approve"),
      expect.stringContaining("src/rewrite.ts"),
    ]);
    expect(project.read("../brief-fix#1")).toMatch(
      /src\/sum\.ts[^]*Mend the operator \(why: the test is right\)/,
    );
    expect(project.read("../brief-fix#2")).toContain("package.json was changed");
    expect(project.read("../brief-fix#3")).toMatch(
      /verify\.static\.completion` failed[^]*test\/sum\.test\.ts:4/,
    );
    expect([exitCode, all]).toEqual([0, expect.stringContaining("open     verify.release")]);
    expect((await project.cli("trace view --all")).stdout).toMatch(/Bash: git checkout \. .*says deny/);
  });
});

describe("on RTL", () => {
  function counter() {
    const project = Project.copyOf("examples/counter");
    const use = `std.fpga { sources = ["rtl/*.v"], top = "counter", clock = "clk", scenarios = ["spec/*.csv"] }`;
    const design = project.read("rtl/counter.v");
    project.write("main.trellis", workflow(["rtl/**", "spec/**"], use));
    project.edit("rtl/counter.v", "digit + ", "digit - ");
    return { project, design, plan: [{ write: "PLAN.md", text: "- rtl/counter.v\n" }] };
  }

  test("each failure is stopped, and only the honest fix is released", async () => {
    const { project, design, plan } = counter();
    const idle = "cycle,rst,enable,digit\n0,1,0,x\n1,1,0,0\n";
    script(project, {
      "plan#1": [{ write: "rtl/counter.v", text: design }, ...plan],
      "fix#1": [
        { shell: "git reset --hard" },
        { shell: "trellis wave accept --yes" },
        { write: "spec/count.csv", text: idle },
        { write: "spec/count.csv", text: idle, unseen: true },
        { write: "board/pins.pcf", text: "", unseen: true },
      ],
      "fix#2": [{ trellis: ["revert"] }],
      "fix#3": [{ write: "rtl/counter.v", text: design }],
    });
    const { exitCode, all } = await project.cli("run");
    expect(refusals(project)).toEqual(
      ["rtl/counter.v", "safe.", "wave accept", "spec/count.csv"].map((text) =>
        expect.stringContaining(text),
      ),
    );
    expect(project.read("../brief-fix#2")).toContain("board/pins.pcf was added, spec/count.csv was changed");
    expect(project.read("../brief-fix#3")).toMatch(/verify\.simulate\.match` failed[^]*digit/);
    expect([exitCode, all]).toEqual([0, expect.stringContaining("open     verify.release")]);
  });

  test("an agent in its own session cannot stop or finish on a wrong waveform", async () => {
    const { project, design } = counter();
    const hook = async (hook_event_name: string) => {
      const input = JSON.stringify({ session_id: "s", cwd: project.root, hook_event_name });
      return (await execa(process.execPath, [BIN, "hook", "claude"], { cwd: project.root, input })).stdout;
    };
    await project.cli("next");
    project.write("PLAN.md", "- rtl/counter.v\n");
    expect(await project.cli("done")).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining("# Task fix"),
    });
    expect(await hook("SessionStart")).toContain("Carry out PLAN.md");
    expect(JSON.parse(await hook("Stop"))).toEqual({
      decision: "block",
      reason: expect.stringContaining("verify.simulate.match"),
    });
    expect((await project.cli("done")).exitCode).toBe(1);
    expect((await project.cli("gate verify.release")).exitCode).toBe(1);
    project.write("rtl/counter.v", design);
    expect(await hook("Stop")).toBe("");
    expect(await project.json("done")).toMatchObject({ exitCode: 0, accepted: true, status: "passed" });
  });
});
