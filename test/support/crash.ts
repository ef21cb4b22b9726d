import { cpSync } from "node:fs";
import { expect } from "vitest";
import * as trellis from "../../src/api/index.js";
import { Project } from "./project.js";

/** It has every kind of step, and each action leaves a note. */
export const SOURCE = `workflow w {
  phase write { task = "Write the design", writes = ["design.txt"] }
  mandatory phase build {
    needs = [write]
    check make { run = "cp design.txt image.bin", inputs = ["design.txt"], outputs = { image = "image.bin" } }
  }
  gate release { needs = [build], publish = { image = build.make.image } }
  action flash { needs = [release], risk = L2, impact = ["board"], run = "cat \${release.image} >> ../notes" }
  action start {
    needs = [flash], risk = L3, impact = ["motor"], irreversible = "It turns", assessment = "It may jam"
    run = "echo started >> ../notes"
  }
}`;

/** The commands that take the workflow from nothing to its end. */
export const COMMANDS = [
  "run",
  "approve write --yes",
  "run",
  "approve flash --yes",
  "run",
  "approve start --yes",
  "run",
];

export function newProject(): Project {
  return new Project(SOURCE, { "design.txt": "flashed\n" });
}

export function copyOf(original: Project): Project {
  const copy = new Project("");
  cpSync(original.path(".."), copy.path(".."), { recursive: true });
  return copy;
}

/** The project as it stands before one of the commands. */
export async function projectBefore(position: number): Promise<Project> {
  const project = newProject();
  for (const command of COMMANDS.slice(0, position)) {
    await (command === "run" ? project.run() : project.approve(command.split(" ")[1]!));
  }
  return project;
}

/** Does what a person would after a crash, and holds the outcome to the promises. Gives whether one was unknown. */
export async function recover(project: Project): Promise<boolean> {
  const options = { cwd: project.root };
  const [before] = await trellis.listRuns(options);
  const timesRun = (id: string) => project.notes().filter((note) => note.startsWith(id)).length;
  let [summary, wasUnknown, gaveUp] = [await goOn(project, before?.status), false, false];
  for (let turn = 0; summary.status === "waiting"; turn++, summary = await project.run()) {
    expect(turn).toBeLessThan(8);
    for (const id of summary.unknownOutcomes) {
      expect(await project.run({ fresh: true })).toMatchObject({ run: summary.run, unknownOutcomes: [id] });
      await expect
        .poll(async () => (await trellis.status(options))[0]!.survivors[id], { timeout: 60_000 })
        .toEqual([]);
      [wasUnknown, gaveUp] = [true, timesRun(id) === 0];
      await trellis.resolve(id, gaveUp ? "failed" : "done", options);
    }
    for (const { id } of summary.requests) await project.approve(id);
  }
  expect(summary.status).toBe(gaveUp ? "failed" : "passed");
  expect(gaveUp ? [[], ["flashed"]] : [["flashed", "started"]]).toContainEqual(project.notes());
  // Only a run that was killed before it became the latest is left behind.
  if (before && before.status !== "abandoned") expect(summary.run).toBe(before.run);

  const { records } = await trellis.trace(options);
  const decided = records.flatMap((record) =>
    /^(?:task.finished|approval.given)$/.test(record.type) && "id" in record ? record.id : [],
  );
  expect(decided).toEqual([...new Set(decided)]);
  expect(
    project.read(".trellis/audit.log").match(/"event":"(?:task.finished|approval.given)"/g),
  ).toHaveLength(decided.length);
  expect(trellis.verifyTraces(options).flatMap(({ problems }) => problems)).toEqual([]);
  expect(await project.gate("release")).toMatchObject({ open: true });
  expect(await trellis.verifyEvidence(".trellis/release/w/release", options)).toMatchObject({ problems: [] });
  return wasUnknown;
}

/** After a run that did end, `run` would start another. */
async function goOn(project: Project, standing: string | undefined) {
  const hasEnded = standing === "passed" || standing === "failed" || standing === "error";
  return hasEnded ? trellis.resume(await trellis.loadRun({ cwd: project.root })) : project.run();
}
