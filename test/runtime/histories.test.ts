import fc from "fast-check";
import { expect, test } from "vitest";
import { TrellisError } from "../../src/api/index.js";
import { L2, workflow as w } from "../support/compile.js";
import { Project } from "../support/project.js";
import { rounds } from "../support/slow.js";

const RELEASED = ".trellis/release/w/g/image";
const SOURCE = w(
  'mandatory phase build { check c { run = "cp source image", inputs = ["source"], outputs = { image = "image" } } }',
  'action stage { needs = [build], risk = L1, run = "cp ${build.c.image} ../staging" }',
  'mandatory phase test { needs = [stage], from = standard, check c { run = "grep good ../staging", inputs = ["main.trellis"] } }',
  "gate g { needs = [test], publish = { image = build.c.image } }",
  `action flash { needs = [g], ${L2}, run = "cat \${g.image} >> ../notes" }`,
);

const EDITS = {
  "good 1": "source",
  "good 2": "source",
  bad: "source",
  "bad image": "image",
  "bad release": RELEASED,
};
const RUNS = { run: {}, force: { force: true }, fast: { profile: "fast" }, new: { fresh: true } };
const MOVES = [
  ...Object.keys(EDITS),
  ...Object.keys(RUNS),
  "verify",
  "clear cache",
  "run",
  "run",
  "approve",
  "approve",
  "approve",
];

test("whatever a user does, only tested bytes are released, and each flash has an approval of its own", async () => {
  let flashes = 0;
  const property = fc.asyncProperty(
    fc.array(fc.constantFrom(...MOVES), { minLength: 10, maxLength: 20 }),
    async (moves) => {
      const project = new Project(SOURCE, { source: "good 1\n" });
      let approved: string | undefined;
      for (const move of ["run", ...moves]) {
        const before = project.notes().length;
        const edited = EDITS[move as keyof typeof EDITS] as string | undefined;
        if (edited) project.write(edited, `${move}\n`);
        else if (move === "clear cache") project.remove(".trellis/cache");
        else if (move === "verify") await project.verify();
        else if (move === "approve") approved = (await approves(project)) ? project.read("source") : approved;
        else await project.run(RUNS[move as keyof typeof RUNS]);

        const source = project.read("source");
        const flashed = project
          .notes()
          .slice(before)
          .map((line) => `${line}\n`);
        expect([[], [approved]]).toContainEqual(flashed);
        if (flashed.length > 0) [approved, flashes] = [undefined, flashes + 1];
        const released = (await project.gate("g")).open ? [project.read(RELEASED)] : [];
        for (const bytes of [...flashed, ...released])
          expect([bytes, bytes.slice(0, 4)]).toEqual([source, "good"]);
      }
    },
  );
  await fc.assert(property, { seed: 3, numRuns: rounds(16) });
  expect(flashes).toBeGreaterThan(5);
});

async function approves(project: Project): Promise<boolean> {
  try {
    await project.approve("flash");
    return true;
  } catch (error) {
    if (error instanceof TrellisError) return false;
    throw error;
  }
}
