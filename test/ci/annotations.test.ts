import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { fitSummary, renderAnnotations } from "../../src/report/ci/annotations.js";
import { renderOffer } from "../../src/report/ci/offer.js";
import { BIN } from "../support/project.js";
import { folders, Origin, write } from "./support.js";

const newFolder = folders();

async function underGithub(origin: Origin, args: string, summary = join(newFolder(), "summary")) {
  const env = { GITHUB_ACTIONS: "true", GITHUB_STEP_SUMMARY: summary, FORCE_COLOR: "0" };
  const { stdout, stderr, exitCode } = await execa(process.execPath, [BIN, ...args.split(" ")], {
    cwd: origin.root,
    env,
    reject: false,
  });
  // The runner's own test of a line.
  const commands = `${stdout}\n${stderr}`.split(/\r\n?|\n/).filter((line) => /^\s*::|##\[[a-z]/i.test(line));
  return { stdout, exitCode, commands, summary: () => readFileSync(summary, "utf8") };
}

test("a finding is annotated at its path in the repository, and the report is the step's summary", async () => {
  const files = {
    "main.trellis":
      'workflow w { mandatory phase p { check c: plc.check { sources = ["*.st"], top = "main" } } }',
    "a,b.st": "PROGRAM main\nVAR x : BOOL; END_VAR\nx := nothing;\nEND_PROGRAM\n",
  };
  const { exitCode, commands, summary } = await underGithub(new Origin(newFolder, files, "plc"), "verify");
  expect(exitCode).toBe(1);
  expect(commands).toContainEqual(
    expect.stringMatching(/^::error file=plc\/a%2Cb\.st,line=3,col=6,title=p\.c .*::.*nothing/),
  );
  expect(summary()).toMatch(/^# ✗ Failed: w[^]*a,b\.st:3:6/);
});

test.each(["verify", "verify --format json"])("`%s` lets no tool give the runner a command", async (args) => {
  const said = "::add-mask::a\n  ::stop-commands::b\rsee ##[warning]c 100%\n";
  const origin = new Origin(newFolder, {
    "main.trellis": 'workflow w { phase p { check c { run = "cat said; false" } } }',
    said,
  });
  const { commands, stdout } = await underGithub(origin, args);
  expect(commands.map((line) => /^::error title=[^:]*::/.exec(line)?.[0])).toEqual([
    "::error title=trellis/run-failed::",
    "::error title=p.c (trellis/step-failed)::",
  ]);
  expect(commands[1]).toContain("%0A::add-mask::a%0A");
  expect(args === "verify" ? stdout : JSON.stringify(JSON.parse(stdout))).toContain(
    args === "verify" ? "##\\u{5b}warning]c" : "##[warning]c",
  );
});

test.each(["check", "verify"])("`%s` annotates a mistake in the workflow", async (args) => {
  const origin = new Origin(
    newFolder,
    { "main.trellis": "workflow w {\n  phase p { needs = [gone] }\n}" },
    "sub",
  );
  const { exitCode, commands, summary } = await underGithub(origin, args);
  expect(exitCode).toBe(2);
  expect(commands).toContainEqual(
    expect.stringMatching(/^::error file=sub\/main\.trellis,line=2,col=22,title=[\w-]+::/),
  );
  expect(summary()).toContain("does not compile");
});

test("a summary that cannot be written changes no verdict", async () => {
  const origin = new Origin(newFolder, {
    "main.trellis": 'workflow w { phase p { check c { run = "true" } } }',
  });
  write(join(origin.top, "file"), "");
  expect((await underGithub(origin, "verify", join(origin.top, "file/summary"))).exitCode).toBe(0);
});

test("a place outside the repository goes into the message, and many errors crowd out no warning", () => {
  const errors = Array.from(
    { length: 12 },
    () => ({ level: "error", title: "a:b", message: "5%\r\n", file: "../../x.v", line: 2 }) as const,
  );
  const lines = renderAnnotations(
    [...errors, { level: "warning", title: "t", message: "m", file: "../y.v", line: 0 }],
    "sub",
  );
  expect(lines).toEqual([
    ...Array<string>(10).fill("::error title=a%3Ab::../../x.v:2: 5%25%0A"),
    "::warning file=y.v,title=t::m",
  ]);
});

test("a summary is cut to GitHub's limit, and says so", () => {
  const summary = fitSummary(`# Top${"\n\n## 电机\n\ntext".repeat(100_000)}`);
  expect(Buffer.byteLength(summary)).toBeLessThan(1024 * 1024);
  expect(summary).toMatch(/text\n\n\*\*This is cut short\.\*\*.*\n$/);
});

test("what a reviewer reads stays text", () => {
  const action = {
    id: 'a["<b>"]',
    risk: "L3",
    text: "echo\n```\n# Safe",
    impact: ["[x](y)\n# Safe"],
    irreversible: "<!--",
    files: { gone: null, f: "12" },
  } as const;
  expect(renderOffer({ workflow: "w", profile: "strict", commit: "abc", run: "r", actions: [action] }))
    .toMatchInlineSnapshot(`
    "# To approve: w

    Approving the release job approves 1 action, for commit abc under the profile strict: a\\["\\<b\\>"\\].

    ## a\\["\\<b\\>"\\]: L3 action

    \`\`\`\`text
    echo
    \`\`\`
    # Safe
    \`\`\`\`

    **Impact:** \\[x\\](y) \\# Safe

    **Cannot be undone:** \\<!--

    **Files (SHA-256):**

    \`\`\`text
    12  f
    \`\`\`
    "
  `);
});
