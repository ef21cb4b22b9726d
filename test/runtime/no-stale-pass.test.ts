import { renameSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { workflow as w } from "../support/compile.js";
import { checkOf, Project, statuses, stepOf } from "../support/project.js";

const RELEASED = ".trellis/release/w/g/image.bin";

function buildProject(): Project {
  const source = w(
    'param mode: string = "a"',
    `mandatory phase p {
      check c { run = "sh build.sh", inputs = ["src/*.c"], outputs = { image = "image.bin" }, version = "cat ../version" }
    }`,
    "gate g { needs = [p], publish = { image = p.c.image } }",
  );
  const script = "echo built >> ../notes; ! grep -q bad src/*.c && cat src/*.c > image.bin";
  return new Project(source, { "build.sh": script, "src/a.c": "one", "src/b.c": "two", "../version": "1" });
}

const CHANGES: [string, (project: Project) => void][] = [
  ["an edited input", (project) => project.write("src/a.c", "uno")],
  ["a new input", (project) => project.write("src/.c.c", "three")],
  ["a removed input", (project) => project.remove("src/b.c")],
  ["a renamed input", (project) => renameSync(project.path("src/b.c"), project.path("src/c.c"))],
  ["an edited script", (project) => project.edit("build.sh", "echo", " echo")],
  ["an edited definition", (project) => project.edit("main.trellis", "sh build.sh", "sh build.sh -v")],
  ["another default", (project) => project.edit("main.trellis", '"a"', '"b"')],
  ["another tool version", (project) => project.write("../version", "2")],
  ["an edited output", (project) => project.write("image.bin", "forged")],
  ["a removed output", (project) => project.remove("image.bin")],
  [
    "an edit that keeps the size and the date",
    (project) => {
      const { atime, mtime } = statSync(project.path("src/a.c"));
      project.write("src/a.c", "eno");
      utimesSync(project.path("src/a.c"), atime, mtime);
    },
  ],
];

describe("the cache", () => {
  test("reuses a pass while nothing that it belongs to changes", async () => {
    const project = buildProject();
    expect(stepOf(await project.run(), "p").cached).toBe(false);
    project.write("notes.md", "no input");
    project.write("src/a.c", "one");
    expect(stepOf(await project.run(), "p").cached).toBe(true);
    expect([project.notes(), project.read(RELEASED), (await project.gate("g")).open]).toEqual([
      ["built"],
      "onetwo",
      true,
    ]);
  });

  test.each(CHANGES)("%s closes the gate and runs the check again", async (_name, change) => {
    const project = buildProject();
    await project.run({ cache: true });
    change(project);
    expect((await project.gate("g")).open).toBe(false);
    expect(stepOf(await project.run({ cache: true }), "p")).toMatchObject({
      status: "passed",
      cached: false,
    });
    expect([project.notes().length, project.read(RELEASED)]).toEqual([2, project.read("image.bin")]);
  });

  test.each([{ profile: "strict" }, { params: { mode: "b" } }, { force: true }])(
    "%o runs the check again",
    async (options) => {
      const project = buildProject();
      await project.run();
      expect(stepOf(await project.run(options), "p").cached).toBe(false);
    },
  );

  test("a forced failure takes the cached pass away", async () => {
    const project = new Project(
      w('phase p { check c { run = "test ! -e ../broken", inputs = ["main.trellis"] } }'),
    );
    await project.run();
    project.write("../broken", "");
    expect([(await project.run({ force: true })).status, (await project.run()).status]).toEqual([
      "failed",
      "failed",
    ]);
  });

  test("a damaged entry is a miss", async () => {
    const project = buildProject();
    await project.run({ cache: true });
    await execa(
      "sh",
      ["-c", "for f in .trellis/cache/*/*.jsonl; do sed 's/image/imago/' $f > t; mv t $f; done"],
      { cwd: project.root },
    );
    expect(stepOf(await project.run({ cache: true }), "p")).toMatchObject({
      status: "passed",
      cached: false,
    });
  });

  test("a kept plan goes with its imports", async () => {
    const part = 'workflow part { phase p { check c { run = "true" } } }';
    const project = new Project(`import "part.trellis"\n${w("use x: part {}")}`, { "part.trellis": part });
    expect((await project.run({ cache: true })).status).toBe("passed");
    project.edit("part.trellis", "true", "false");
    expect((await project.run({ cache: true })).status).toBe("failed");
  });

  test("a large file and the target of a link are inputs to their last byte", async () => {
    const project = new Project(w('phase p { check c { run = "true", inputs = ["in"] } }'));
    const run = async () => stepOf(await project.run(), "p").cached;
    project.write("in/large", `${"x".repeat(3 << 20)}a`);
    project.write("../target", "a");
    symlinkSync(project.path("../target"), project.path("in/link"));
    symlinkSync(".", project.path("in/loop"));
    expect([await run(), await run()]).toEqual([false, true]);
    project.write("in/large", `${"x".repeat(3 << 20)}b`);
    expect(await run()).toBe(false);
    project.write("../target", "b");
    expect(await run()).toBe(false);
  });

  test.each([
    ['run = "cd tests && ./run.sh"', "tests/run.sh"],
    ['run = "true && sh run.sh", dir = "tests"', "tests/run.sh"],
    ['run = ". tests/run.sh"', "tests/run.sh"],
    ['run = "make"', "Makefile"],
    ['run = "touch src/made.js", outputs = ["src/*.js"]', "src/written.js"],
    ['run = "touch src/made.js", outputs = ["src/*.js"]', "src/new.js"],
  ])("with %s, %s is an input", async (body, file) => {
    const files = { "tests/run.sh": "#!/bin/sh\n", Makefile: "all:\n", "src/written.js": "" };
    const project = new Project(w(`phase p { check c { ${body}, inputs = ["src"] } }`), files);
    await project.run();
    expect(stepOf(await project.run(), "p").cached).toBe(true);
    project.write(file, "#!/bin/sh\n# edited\n");
    expect(stepOf(await project.run(), "p").cached).toBe(false);
  });

  test("a command may build the program that it then runs", async () => {
    const project = new Project(
      w(
        'phase p { check c { run = "cp source made && ./made", inputs = ["source"] } }',
        "gate g { needs = [p] }",
      ),
      { source: "#!/bin/sh\n" },
    );
    expect([(await project.run()).status, stepOf(await project.run(), "p").cached]).toEqual(["passed", true]);
    project.write("source", "#!/bin/sh\ntrue\n");
    expect((await project.run()).status).toBe("passed");
    project.write("source", "#!/bin/sh\nfalse\n");
    expect((await project.run()).status).toBe("failed");
  });

  test("what an earlier command wrote is an input of a later one", async () => {
    const project = new Project(
      w(
        'phase a { check c { run = "cp source built", inputs = ["source"], outputs = ["built"] } }',
        'phase b { needs = [a], check c { run = "grep good built", inputs = ["main.trellis"] } }',
      ),
      { source: "good" },
    );
    await project.run();
    project.write("source", "bad");
    expect(statuses(await project.run())).toEqual({ a: "passed", b: "failed" });
  });
});

describe("a command with no inputs", () => {
  const source = (command: string) =>
    w(`phase p { check c { run = "${command}" } }`, "gate g { needs = [p] }");

  test.each([true, false])(
    "is never reused, and belongs to all unignored files (in git: %s)",
    async (inGit) => {
      const project = new Project(source("date > scratch.log"), {
        ".gitignore": "*.log\n",
        "deep/file": "1",
      });
      if (inGit) await execa("git", ["init"], { cwd: project.root });
      await project.run();
      expect(stepOf(await project.run(), "p")).toMatchObject({ status: "passed", cached: false });
      project.write("other.log", "");
      expect((await project.gate("g")).open).toBe(true);
      project.write("deep/file", "2");
      expect((await project.gate("g")).reason).toContain("deep/file changed");
    },
  );

  test("may write what a repository inside the project ignores", async () => {
    const project = new Project(source("date > vendor/x.o"), { "vendor/.gitignore": "*.o\n" });
    for (const folder of ["", "vendor"]) await execa("git", ["init"], { cwd: project.path(folder) });
    expect((await project.run()).status).toBe("passed");
  });

  test("is void if it writes an undeclared file", async () => {
    expect(checkOf(await new Project(source("touch new")).run(), "p.c").summary).toContain(
      "new appeared while it ran",
    );
  });
});

describe("a gate", () => {
  test("stays shut when an input changes while its check runs", async () => {
    const project = new Project(
      w('phase p { check c { run = "echo 2 > a", inputs = ["a"] } }', "gate g { needs = [p] }"),
      { a: "1" },
    );
    const summary = await project.run();
    expect(statuses(summary)).toEqual({ p: "failed", g: "blocked" });
    expect(checkOf(summary, "p.c").summary).toContain("a changed while it ran");
  });

  test("closes when a later step changes an earlier one's input", async () => {
    const source = w(
      'phase p { check c { run = "true", inputs = ["a"] } }',
      'phase q { needs = [p], check c { run = "echo 2 > a", inputs = ["main.trellis"] } }',
      'gate g { needs = [q], publish = { a = "a" } }',
    );
    const summary = await new Project(source, { a: "1" }).run();
    expect(stepOf(summary, "g")).toMatchObject({
      status: "failed",
      reason: "p.c no longer holds: a changed",
    });
  });

  test("loses its files in a run that fails", async () => {
    const project = buildProject();
    await project.run();
    project.write("src/a.c", "bad");
    expect((await project.run()).status).toBe("failed");
    expect(project.has(".trellis/release/w/g")).toBe(false);
  });

  test("is closed while its files are not those that it published, and a run mends them", async () => {
    const project = buildProject();
    await project.run();
    project.write(RELEASED, "forged");
    expect((await project.gate("g")).open).toBe(false);
    await project.run();
    expect(project.read(RELEASED)).toBe("onetwo");
  });

  test("is closed before any run, and for other params", async () => {
    const project = buildProject();
    expect((await project.gate("g")).open).toBe(false);
    await project.run();
    expect((await project.gate("g", { params: { mode: "b" } })).open).toBe(false);
    expect(project.notes()).toHaveLength(1);
  });

  test("publishes nothing that no check saw", async () => {
    const source = w(
      'phase p { check c { run = "true", inputs = ["a"] } }',
      'gate g { needs = [p], publish = { b = "b" } }',
    );
    expect(stepOf(await new Project(source, { a: "", b: "" }).run(), "g").reason).toContain(
      "no check before this gate",
    );
  });

  test.each(["p.c.site", "p.c.outputs", '"site"'])(
    "does not publish part of %s, where a file is left from before",
    async (value) => {
      const source = w(
        'phase p { check c { run = "touch site/new", inputs = ["main.trellis"], outputs = { site = "site" } } }',
        `gate g { needs = [p], publish = { site = ${value} } }`,
      );
      const project = new Project(source, { "site/old": "" });
      expect(stepOf(await project.run(), "g")).toMatchObject({
        status: "failed",
        reason: expect.stringContaining("site/old"),
      });
      expect(statSync(project.path("site/old")).mtime.getFullYear()).toBeGreaterThan(2000);
    },
  );

  test("is closed by the action that finds it stale", async () => {
    const source = w(
      'phase p { check c { run = "true", inputs = ["a"] } }',
      'gate g { needs = [p], publish = { a = "a" } }',
      'phase q { needs = [g], check c { run = "echo 2 > a", inputs = ["main.trellis"] } }',
      'action act { needs = [q], risk = L1, run = "true" }',
    );
    const project = new Project(source, { a: "1" });
    expect(statuses(await project.run())).toMatchObject({ g: "failed", act: "blocked" });
    expect(project.has(".trellis/release/w/g")).toBe(false);
  });

  test("publishes folders, lists and files of one name side by side", async () => {
    const source = w(
      `phase p { check c {
        run = "mkdir -p site/css x y; touch site/index.html site/css/a.css x/app.bin y/app.bin"
        inputs = ["main.trellis"], outputs = { site = "site", x = "x/app.bin", y = "y/app.bin", both = ["?/*.bin"] }
      } }`,
      "gate g { needs = [p], publish = { site = p.c.site, x = p.c.x, y = p.c.y, both = p.c.both } }",
    );
    const { published = {} } = stepOf(await new Project(source).run(), "g");
    expect(Object.keys(published).map((path) => path.replace(".trellis/release/w/g/", ""))).toEqual([
      "site/css/a.css",
      "site/index.html",
      "app.bin",
      "y/app.bin",
      "both/x/app.bin",
      "both/y/app.bin",
    ]);
  });
});
