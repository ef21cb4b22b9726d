import type { Finding } from "../../../plan/adapter.js";
import { counted } from "../../../plan/counted.js";
import type { Site } from "../site.js";
import { CODE } from "../tests/sources.js";
import { excerpt, type Account } from "../verdict.js";
import { parseJunit, type Failure, type JunitFile, type TestCase } from "./junit-xml.js";
import { placeIn, withoutForeignFrames, type Place } from "./places.js";

const MESSAGE_WIDTH = 300;
const MYPY_ERROR = /^(.+?):(\d+):(?:(\d+):)?(?:\d+:\d+:)? error: (.*?)(?: {2}\[([\w-]+)\])?$/gm;

export function readJunit(xml: string, site: Site): Account {
  const report = parseJunit(xml);
  const cases = report.cases.filter((test) => !isCopyInState(test, site));
  const ran = cases.filter((test) => !test.skipped && !isFileWithNoTests(test, site));
  // Node gives a `todo` test that fails both marks, and lets it pass.
  const failed = cases.filter(({ skipped }) => !skipped || nodeCount(report) === undefined);
  const findings = failed.flatMap((test) =>
    test.failures.flatMap((failure) => findingsOf(test, failure, site)),
  );
  if (report.statedFailures > 0 && report.cases.every(({ failures }) => failures.length === 0))
    findings.push({
      severity: "error",
      message: `The report counts ${counted(report.statedFailures, "failure")}, and names none`,
    });
  const emptyFiles = cases.filter((test) => isFileWithNoTests(test, site)).length;
  const count = Math.min(ran.length, Math.max((nodeCount(report) ?? Infinity) - emptyFiles, 0));
  return { count, skipped: cases.filter(({ skipped }) => skipped).length, findings, ...namesIn(report) };
}

/** Vitest names a suite after its file. Node 20 and older versions of Mocha name no file. */
function namesIn(report: JunitFile): Pick<Account, "files" | "titles"> {
  const stated = report.cases.flatMap(({ attributes }) => attributes["file"] ?? []);
  const suites = nodeCount(report) === undefined ? report.suiteNames : [];
  const files = [...stated, ...suites.filter((name) => CODE.test(name))];
  if (files.length > 0) return { files };
  const titles = report.cases.flatMap(({ attributes: { name = "", classname = "" } }) => [name, classname]);
  return { titles: [...titles, ...report.suiteNames] };
}

/** Node writes an empty `describe` as a test that passed. Only its closing comments count truly. */
function nodeCount({ comments }: JunitFile): number | undefined {
  const [passed, failed] = ["pass ", "fail "].map((label) =>
    comments.findLast((text) => text.startsWith(label))?.slice(label.length),
  );
  const count = Number(passed) + Number(failed);
  return Number.isNaN(count) ? undefined : count;
}

/** Node writes such a file as a test that passed, named after it. */
function isFileWithNoTests({ attributes, failures }: TestCase, site: Site): boolean {
  const { name = "", classname } = attributes;
  return (
    classname === "test" &&
    failures.length === 0 &&
    /\.[cm]?[jt]sx?$/.test(name) &&
    site.ownFile(name) !== undefined
  );
}

/** A test that an earlier run published says nothing of today's code. */
function isCopyInState({ attributes: { file }, failures }: TestCase, site: Site): boolean {
  return file !== undefined && failures.length === 0 && site.shown(file).startsWith(".trellis/");
}

function findingsOf(test: TestCase, { message, type, text }: Failure, site: Site): Finding[] {
  const { name = "", classname } = test.attributes;
  const typeErrors = classname === "mypy" ? mypyErrors(text, site) : [];
  if (typeErrors.length > 0) return typeErrors;
  const [said = "it failed"] = (excerpt(message) ?? excerpt(text))?.split("\n") ?? [];
  const told = `${name}${name && ": "}${said.trim().slice(0, MESSAGE_WIDTH)}`;
  // pytest ends with the cause, and the others start with it.
  const detail = excerpt(withoutForeignFrames(text), /^E {3}/m.test(text) ? "end" : "start");
  return [
    {
      severity: "error",
      // Node escapes a quotation mark twice.
      message: classname === "test" ? told.replaceAll("&quot;", '"') : told,
      rule: type || undefined,
      ...(placeIn(text, site) ?? statedPlace(test, site)),
      detail,
    },
  ];
}

/** mypy puts all its errors in the text of one failure. */
function mypyErrors(text: string, site: Site): Finding[] {
  return Array.from(text.matchAll(MYPY_ERROR), ([, file = "", line, column, message = "", rule]) => ({
    severity: "error",
    message,
    rule,
    file: site.shown(file),
    line: Number(line),
    column: Number(column) || undefined,
  }));
}

function statedPlace({ attributes: { file, classname, name, line, column } }: TestCase, site: Site): Place {
  const [found] = [file, classname, name].flatMap((path) => (path && site.ownFile(path)) || []);
  return found === undefined
    ? {}
    : { file: found, line: Number(line) || undefined, column: Number(column) || undefined };
}
