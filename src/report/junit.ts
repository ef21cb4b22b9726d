import { type Content, Markup, markup } from "./markup.js";
import type {
  CaseReport,
  CheckReport,
  FindingReport,
  Item,
  ItemStatus,
  Report,
  StepReport,
} from "./model.js";
import {
  explainExpectations,
  explainRun,
  explainStale,
  hasEnded,
  hasPassed,
  ITEM_LABELS,
  placeOf,
  REQUIREMENT_LABELS,
} from "./words.js";

type Outcome = "failure" | "error" | "skipped" | undefined;

interface Test {
  readonly name: string;
  readonly outcome: Outcome;
  readonly message?: string;
  readonly text?: string;
  readonly durationMs?: number;
}

interface Suite {
  readonly name: string;
  readonly tests: readonly Test[];
}

const OUTCOMES: Readonly<Record<ItemStatus, Outcome>> = {
  passed: undefined,
  warned: undefined,
  tolerated: "skipped",
  failed: "failure",
  error: "error",
  waiting: "skipped",
  blocked: "skipped",
  omitted: "skipped",
};

export function renderJunit(report: Report): string {
  const { workflow, started } = report.run;
  const suites: Suite[] = [
    { name: workflow, tests: runTests(report) },
    ...report.steps
      .filter(({ handler, status }) => !(handler && status === "omitted"))
      .map((step) => ({ name: `${workflow}.${step.id}`, tests: stepTests(step) })),
    { name: `${workflow} requirements`, tests: requirementTests(report) },
  ].filter(({ tests }) => tests.length > 0);
  const lines = suites.flatMap(({ name, tests }) => [
    markup`  <testsuite name="${name}" ${totals(tests)} skipped="${count(tests, "skipped")}" timestamp="${started.slice(0, 19)}">`,
    ...tests.map((test) => testCase(name, test)),
    markup`  </testsuite>`,
  ]);
  return [
    new Markup(`<?xml version="1.0" encoding="UTF-8"?>`),
    markup`<testsuites name="${workflow}" ${totals(suites.flatMap(({ tests }) => tests))}>`,
    ...lines,
    markup`</testsuites>`,
  ]
    .map(({ text }) => `${text}\n`)
    .join("");
}

/** A CI system shows green where tests are only skipped, so a run with no verdict must be an error. */
function runTests(report: Report): Test[] {
  const { status } = report;
  const outcomes: Partial<Record<Report["status"], Outcome>> = {
    failed: "failure",
    error: "error",
    partial: "skipped",
  };
  const stale = explainStale(report);
  return [
    {
      name: "the run",
      outcome: hasEnded(status) ? (outcomes[status] ?? (stale ? "skipped" : undefined)) : "error",
      message: [stale, explainRun(report)].filter(Boolean).join(" "),
      text: [
        `Run ${report.run.id}`,
        explainRun(report),
        stale,
        explainExpectations(report),
        ...report.caveats,
      ]
        .filter(Boolean)
        .join("\n"),
    },
  ];
}

function stepTests(step: StepReport): Test[] {
  const tests = step.checks.flatMap((check) => [
    testOf({ ...check, summary: check.summary ?? step.summary }),
    ...check.cases.map((each) => caseTest(check, each)),
  ]);
  const own = testOf(step);
  const isTold =
    tests.length > 0 && (hasPassed(step.status) || tests.some(({ outcome }) => outcome === own.outcome));
  return isTold ? tests : [...tests, own];
}

function testOf({ id, status, summary, findings, output, durationMs }: Item): Test {
  return {
    name: id,
    outcome: OUTCOMES[status],
    message: [ITEM_LABELS[status].word, summary].filter(Boolean).join(": "),
    text: [...findings.map(describe), output].filter(Boolean).join("\n"),
    durationMs,
  };
}

function caseTest({ id, status, findings }: CheckReport, { name, title, passed }: CaseReport): Test {
  const own = findings.filter(
    ({ file, message }) =>
      file === name || [`${name}: `, `While running ${name}: `].some((start) => message.startsWith(start)),
  );
  return {
    name: `${id}: ${name}${title ? ` (${title})` : ""}`,
    outcome: passed ? undefined : (OUTCOMES[status] ?? "failure"),
    message: own[0]?.message ?? "failed",
    text: own.map(describe).join("\n"),
  };
}

/** Only a check decides whether the run fails, so a requirement that is not verified is skipped. */
function requirementTests({ requirements }: Report): Test[] {
  return requirements.map(({ id, text, status }) => ({
    name: text ? `${id}: ${text}` : id,
    outcome: status === "verified" ? undefined : "skipped",
    message: `not verified: ${REQUIREMENT_LABELS[status].word}`,
  }));
}

function describe(finding: FindingReport): string {
  const { severity, message, detail } = finding;
  return [placeOf(finding), severity, message].filter(Boolean).join(": ") + (detail ? `\n${detail}` : "");
}

function testCase(suite: string, { name, outcome, message, text, durationMs = 0 }: Test): Markup {
  const inside: Content = outcome
    ? markup`<${outcome} message="${message}">${text}</${outcome}>`
    : text && markup`<system-out>${text}</system-out>`;
  return markup`    <testcase classname="${suite}" name="${name}" time="${seconds(durationMs)}">${inside}</testcase>`;
}

function totals(tests: readonly Test[]): Markup {
  const time = seconds(tests.reduce((sum, { durationMs = 0 }) => sum + durationMs, 0));
  return markup`tests="${tests.length}" failures="${count(tests, "failure")}" errors="${count(tests, "error")}" time="${time}"`;
}

function count(tests: readonly Test[], wanted: Outcome): number {
  return tests.filter(({ outcome }) => outcome === wanted).length;
}

function seconds(milliseconds: number): string {
  return (milliseconds / 1000).toFixed(3);
}
