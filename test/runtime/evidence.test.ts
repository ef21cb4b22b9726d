import { hash } from "node:crypto";
import { cpSync, readFileSync } from "node:fs";
import { execaSync } from "execa";
import fc from "fast-check";
import { expect, test } from "vitest";
import * as trellis from "../../src/api/index.js";
import { writeStatement } from "../../src/runtime/evidence/statement.js";
import { Project } from "../support/project.js";
import { addKeys } from "../support/ssh.js";
import { rounds } from "../support/slow.js";

const STATEMENT = "trellis-evidence.intoto.json";
const RELEASE = ".trellis/release/w/g";
const SOURCE = `workflow w {
  phase p { check make { run = "mkdir -p out; cp a out/one; cp a out/two", inputs = ["a"], outputs = { files = ["out/*"] }, version = "echo maker 1.2" } }
  gate g { needs = [p], approval = true, publish = { files = p.make.files } }
}`;

/** The release of a project, copied to a folder `copy` on a machine that has nothing else. */
async function released() {
  const project = new Project(SOURCE, { a: "content" });
  await project.run();
  await project.approve("g", { by: "ann" });
  await project.run();
  const laptop = new Project("");
  laptop.remove("main.trellis");
  cpSync(project.path(RELEASE), laptop.path("copy"), { recursive: true });
  const problems = async (options = {}) =>
    (await trellis.verifyEvidence("copy", { cwd: laptop.root, ...options })).problems;
  return { project, laptop, problems };
}

test("a release holds an in-toto statement, which another machine verifies", async () => {
  const { project, laptop } = await released();
  const digest = { sha256: hash("sha256", "content") };
  expect(JSON.parse(laptop.read(`copy/${STATEMENT}`))).toMatchObject({
    _type: "https://in-toto.io/Statement/v1",
    subject: [
      { name: "files/one", digest },
      { name: "files/two", digest },
    ],
    predicate: {
      profile: { name: "standard" },
      plan: { sha256: hash("sha256", JSON.stringify((await project.load()).plan)) },
      sources: [{ name: "a", digest }],
      checks: [{ id: "p.make", verdict: "pass", tools: { "echo maker 1.2": "maker 1.2" } }],
      approvals: [{ id: "g", by: "ann" }],
    },
  });
  expect(await laptop.cli("evidence verify copy")).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("Verified"),
  });
  laptop.write("copy/files/two", "Content");
  expect(await laptop.cli("evidence verify copy")).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining("files/two"),
  });
  expect(await laptop.json("evidence verify lost")).toMatchObject({ exitCode: 2, verified: false });
});

test("scenarios are bound as expectations", async () => {
  const project = Project.copyOf("examples/starter");
  await project.verify();
  const { statement } = await trellis.verifyEvidence(".trellis/release/starter/logic.release", {
    cwd: project.root,
  });
  expect(statement!.predicate.expectations.map(({ name }) => name)).toEqual([
    "requirements.csv",
    "spec/overload.csv",
    "spec/run_up.csv",
  ]);
  expect(statement!.predicate.sources.map(({ name }) => name)).toEqual(["src/starter.st"]);
});

test("any byte that is changed, added or dropped fails it, in the statement too", async () => {
  const { laptop, problems } = await released();
  const change = fc.record({
    file: fc.constantFrom(STATEMENT, STATEMENT, STATEMENT, "files/one"),
    at: fc.nat(100_000),
    dropped: fc.nat(1),
    added: fc.array(fc.oneof(fc.nat(255), fc.constant(32)), { maxLength: 1 }),
  });
  await fc.assert(
    fc.asyncProperty(fc.noBias(change), async ({ file, at, dropped, added }) => {
      const original = readFileSync(laptop.path(`copy/${file}`));
      const changed = Buffer.from([...original].toSpliced(at % original.length, dropped, ...added));
      laptop.write(`copy/${file}`, changed);
      expect((await problems()).length === 0).toBe(changed.equals(original));
      laptop.write(`copy/${file}`, original);
    }),
    { seed: 3, numRuns: rounds(150) },
  );
});

test.each<[string, (laptop: Project) => void]>([
  ["is missing", (laptop) => laptop.remove("copy/files/one")],
  ["is missing", (laptop) => laptop.remove(`copy/${STATEMENT}`)],
  ["no part of the release", (laptop) => laptop.write("copy/files/three", "")],
  [
    "line endings",
    (laptop) => laptop.write(`copy/${STATEMENT}`, laptop.read(`copy/${STATEMENT}`).replaceAll("\n", "\r\n")),
  ],
  ["was changed", (laptop) => laptop.write(`copy/${STATEMENT}`, "null")],
])("it fails where something %s", async (message, damage) => {
  const { laptop, problems } = await released();
  laptop.write("copy/.DS_Store", "");
  damage(laptop);
  expect(await problems()).toEqual([expect.objectContaining({ message: expect.stringContaining(message) })]);
});

test("a whole statement that names no file verifies nothing", async () => {
  const { laptop, problems } = await released();
  const { predicate } = JSON.parse(laptop.read(`copy/${STATEMENT}`));
  laptop.remove("copy/files");
  laptop.write(`copy/${STATEMENT}`, writeStatement({ subject: [], predicate }));
  expect(await problems()).toMatchObject([{ message: "it names no file" }]);
});

test("--sources compares a checkout", async () => {
  const { project, problems } = await released();
  expect(await problems({ sources: project.root })).toEqual([]);
  project.write("a", "edited");
  expect(await problems({ sources: project.root })).toMatchObject([{ file: "a" }]);
});

test("--signers requires a signature by an allowed key, and signing leaves the gate open", async () => {
  const { project, laptop, problems } = await released();
  laptop.write("signers", `ci ${addKeys(project, ["ci", "eve"])["ci"]}`);
  const signedWith = (key: string) => {
    project.remove(`${RELEASE}/${STATEMENT}.sig`);
    execaSync("ssh-keygen", ["-Y", "sign", "-n", "trellis-evidence", "-f", key, `${RELEASE}/${STATEMENT}`], {
      cwd: project.root,
    });
    cpSync(project.path(RELEASE), laptop.path("copy"), { recursive: true });
    return problems({ signers: "signers" });
  };
  expect(await problems({ signers: "signers" })).toHaveLength(1);
  expect(await signedWith("../eve")).toHaveLength(1);
  expect(await signedWith("../ci")).toEqual([]);
  expect((await project.gate("g")).open).toBe(true);
});

test("a changed statement closes its gate, and a published file cannot take its name", async () => {
  const project = new Project(
    `workflow w { phase p { check c { run = "true" } }\ngate g { needs = [p], publish = { f = "${STATEMENT}" } } }`,
    { [STATEMENT]: "mine" },
  );
  await project.run();
  expect(project.read(`${RELEASE}/f/${STATEMENT}`)).toBe("mine");
  expect((await trellis.verifyEvidence(RELEASE, { cwd: project.root })).verified).toBe(true);
  project.edit(`${RELEASE}/${STATEMENT}`, "standard", "strict");
  expect((await project.gate("g")).open).toBe(false);
});
