import { expect, test } from "vitest";
import type * as trellis from "../../src/api/index.js";
import { Project } from "../support/project.js";
import { commitAll, inEveryFormat, reportOn } from "./support.js";

const listed = ({ files }: trellis.Report["comparisons"][number]) =>
  files.map(({ path, kind, isExpectation }) => `${kind} ${path}${isExpectation ? "!" : ""}`);

test("against the previous full pass, changed expectations come first, with their diffs", async () => {
  const project = Project.copyOf("examples/starter");
  const { run: base } = await project.verify();
  project.edit("src/starter.st", "T#3s", "T#4s");
  project.edit("spec/run_up.csv", "3.1s,,,,,0,\n3.2s", "4.1s,,,,,0,\n4.2s");
  project.remove("spec/overload.csv");
  project.edit("main.trellis", `top = "main"`, `top = "main", tolerance = { edges = 1s }`);
  await project.verify({ profile: "fast" });
  await project.verify();

  const report = await reportOn(project);
  const [comparison] = report.comparisons;
  expect(comparison!.base).toBe(base);
  expect(listed(comparison!)).toEqual([
    "changed (the workflow's plan)!",
    "removed spec/overload.csv!",
    "changed spec/run_up.csv!",
    "changed src/starter.st",
  ]);
  expect(comparison!.files[2]!.diff).toEqual(expect.arrayContaining(["-3.1s,,,,,0,", "+4.1s,,,,,0,"]));
  expect((await inEveryFormat(report)).markdown).toContain("**Warning:** Expectations were changed");
});

test("files that a failed run did not reach are not called removed", async () => {
  const project = Project.copyOf("examples/starter");
  await project.verify();
  project.edit("src/starter.st", "line :=", "line := :=");
  await project.verify();
  const [comparison] = (await reportOn(project)).comparisons;
  expect(listed(comparison!)).toEqual(["changed src/starter.st"]);
  expect(comparison!.notes.join()).toContain("2 files could not be compared");
});

test("against git, with no earlier run, in a folder of the repository", async () => {
  const project = Project.copyOf("examples/starter");
  project.write("../elsewhere.txt", "1");
  await commitAll(project.path(".."));
  project.write("../elsewhere.txt", "2");
  project.remove("spec/overload.csv");
  project.write("notes ü.txt", "private");
  project.edit("src/starter.st", "T#3s", "T#4s");
  await project.verify();
  project.edit("src/starter.st", "T#4s", "T#3s");

  const report = await reportOn(project);
  const [, comparison] = report.comparisons;
  expect(listed(comparison!)).toEqual([
    "removed spec/overload.csv!",
    "added notes ü.txt",
    "changed src/starter.st",
  ]);
  expect(comparison!.files[2]!.diff!.join()).toContain("+  run_up(IN := line, PT := T#4s);");
  expect(JSON.stringify(report)).not.toContain("private");
  expect(JSON.stringify((await inEveryFormat(report)).sarif.results)).toContain(
    `"uri":"project/spec/run_up.csv"`,
  );
});

test("a base is a commit, and never an option", async () => {
  const project = Project.copyOf("examples/starter");
  await project.verify();
  await expect(reportOn(project, { base: "HEAD" })).rejects.toThrow("git cannot read a repository here");
  await commitAll(project.root);
  project.edit("spec/overload.csv", "T#6s", "T#7s");
  await commitAll(project.root);
  await project.verify();
  expect(listed((await reportOn(project)).comparisons[1]!)).toEqual([]);
  expect(listed((await reportOn(project, { base: "HEAD~1" })).comparisons[1]!)).toEqual([
    "changed spec/overload.csv!",
  ]);
  for (const base of ["--output=made", "HEAD~1..HEAD", "HEAD:spec", "nowhere", ""])
    await expect(reportOn(project, { base })).rejects.toThrow("git knows no such commit");
  expect(project.has("made")).toBe(false);
});
