import { expect, test } from "vitest";
import { diagnose } from "../support/compile.js";
import { checkOf, Project, statuses } from "../support/project.js";
import { installAndCommit } from "./support.js";

const PLAN =
  "Round the count up.\n\n## Files\n\n- `src/pages.ts`\n- `test/pages.test.ts`\n- `CHANGELOG.md`\n";
const REGRESSION =
  '\ntest("a page that is not full counts", () => {\n  expect(pageCount(25, 10)).toBe(3);\n});\n';

test("std.web needs no param in a workflow with tasks", () => {
  const source = `workflow bugfix {
    param issue: string
    phase implement { task = "Fix \${issue}", writes = ["src"], attempts = 3 }
    use verify: std.web { needs = [implement], retry_from = implement, on_failure = tell }
    checklist done {
      needs = [verify.release]
      item tested: ts.exports_tested {}
    }
    action tell { risk = L1, run = "./notify.sh \${issue}" }
  }`;
  expect(diagnose(source)).toEqual([]);
});

test("the example goes from its issue to a pull request that waits for a person", async () => {
  const project = installAndCommit(Project.copyOf("examples/bugfix"));
  const finish = async (id: string) => {
    await project.approve(id);
    return project.run();
  };
  await project.run();
  await finish("bug.analyze");
  project.write("PLAN.md", PLAN);
  expect(statuses(await finish("bug.plan"))).toMatchObject({ "bug.agreed": "waiting" });
  await finish("bug.agreed");

  project.write("test/pages.test.ts", project.read("test/pages.test.ts") + REGRESSION);
  project.edit("src/pages.ts", "Math.floor", "Math.ceil");
  expect(checkOf(await finish("bug.implement"), "bug.verify.test.unit").summary).toBe(
    "3 tests related to the change",
  );
  expect(statuses(await finish("bug.done.manual"))).toMatchObject({ "bug.fixed": "passed", pr: "waiting" });
  expect(project.read(".trellis/release/fix/bug.verify.release/dist/pages.js")).toContain("Math.ceil");
});
