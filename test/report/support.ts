import { execa } from "execa";
import * as trellis from "../../src/api/index.js";
import type { Lane, Recording } from "../../src/waveform/recording.js";
import { Project } from "../support/project.js";

export function reportOn(project: Project, options: trellis.ReportOptions = {}) {
  return trellis.report({ cwd: project.root, ...options });
}

export async function inEveryFormat(report: trellis.Report) {
  const [html, junit, sarif, markdown] = await Promise.all(
    (["html", "junit", "sarif", "markdown"] as const).map((format) => trellis.renderReport(report, format)),
  );
  return { html: html!, junit: junit!, sarif: JSON.parse(sarif!).runs[0], markdown: markdown! };
}

export function checkIn({ steps }: trellis.Report, id: string) {
  return steps.flatMap(({ checks }) => checks).find((check) => check.id === id)!;
}

export function valuesOf({ signals }: Recording, name: string, steps: number[]) {
  const { expected, actual } = signals.find((signal) => signal.name === name)!;
  const sample = (lane: Lane) => steps.map((step) => lane.findLast(([at]) => at <= step)?.[1]);
  return { expected: expected && sample(expected), actual: sample(actual) };
}

export async function commitAll(cwd: string): Promise<void> {
  const git = execa({ cwd });
  await git`git init --quiet`;
  await git`git add --all`;
  await git`git -c user.name=Ann -c user.email=ann@example.com -c commit.gpgsign=false commit --quiet -m files`;
}

/** The motor starter, whose star contactor opens 20 scans late. It has no requirements table. */
export async function lateStarter(): Promise<Project> {
  const project = Project.copyOf("examples/starter");
  project.edit("main.trellis", `requirements = "requirements.csv"`, "");
  project.edit("src/starter.st", "T#3s", "T#3s400ms");
  await project.verify();
  return project;
}

/** A million scans in which `n` always changes. `ok` drops for one scan, at 987,653. */
export function longRun(): Project {
  return new Project(
    `workflow long { use p: std.plc { sources = ["a.st"], top = "main", scenarios = ["long.csv"] } }`,
    {
      "a.st": `PROGRAM main VAR_OUTPUT n : DINT; ok : BOOL; END_VAR n := n + 1; ok := n <> 987654; END_PROGRAM`,
      "long.csv": "scan,n,ok\n0,1..1000000,1\n999999,,\n",
    },
  );
}

export const HOSTILE = `</script><img src=x onerror="document.title='run'">]]>&amp;\u0000\u001b[31m\u202e\ud800 | [a](http://example.com) \`\`\` @all {0}`;

/** An adapter that gives what it is told to. */
export function telling(name: string, outcome: Partial<trellis.AdapterOutcome>): trellis.Adapter {
  return {
    signature: {
      name,
      kind: "check",
      doc: "",
      args: { files: { type: trellis.types.list(trellis.types.glob), default: [], doc: "" } },
      outputs: {},
    },
    tools: [],
    run: async () => ({
      verdict: "pass",
      summary: "",
      findings: [],
      compared: 1,
      read: [],
      outputs: {},
      ...outcome,
    }),
  };
}

/** A failed run in which every text that a user or a tool can write tries to be markup. */
export async function hostileReport(): Promise<trellis.Report> {
  const file = "src/a b#<i>%.v";
  const adapter = telling("my.check", {
    verdict: "fail",
    summary: HOSTILE,
    findings: [
      { severity: "error", message: HOSTILE, rule: HOSTILE, detail: HOSTILE, file, line: 1, column: 2 },
      { severity: "warning", message: "far away", file: "/usr/share/cells.v", line: 9 },
    ],
    cases: [{ name: HOSTILE, title: HOSTILE, passed: false, requirements: [HOSTILE] }],
  });
  const project = new Project(
    `workflow w {
      phase a { check c: my.check { files = ["src/*.v"] } }
      use p: std.plc { sources = ["a.st"], top = "main", scenarios = ["s.csv"] }
    }`,
    {
      [file]: "</pre><script>document.title='run'</script>\n",
      "a.st": `PROGRAM main VAR_OUTPUT s : STRING; END_VAR s := '</script><!--<img src=x>'; END_PROGRAM`,
      "s.csv": "# R-1: <img src=x>\nscan,s\n0,'<b>'\n5,\n",
    },
    [adapter],
  );
  await project.run();
  return reportOn(project, { adapters: [adapter] });
}
