import { stripVTControlCharacters } from "node:util";
import { SaxesParser } from "saxes";
import { Unreadable } from "../verdict.js";

type Attributes = Readonly<Record<string, string | undefined>>;

export interface Failure {
  readonly message: string;
  readonly type: string | undefined;
  text: string;
}

export interface TestCase {
  readonly attributes: Attributes;
  readonly failures: Failure[];
  skipped: boolean;
}

export interface JunitFile {
  readonly cases: readonly TestCase[];
  /** The most failures and errors that any suite says it has. */
  readonly statedFailures: number;
  readonly comments: readonly string[];
  readonly suiteNames: readonly string[];
}

const MAX_DEPTH = 200;
const FAILED = /^\s*(?:fail|error|broken|abort|crash|time[d_ -]*out|cancel|interrupt|not[_ -]?ok)/i;
/** Runners copy these from a test's output, though XML forbids them. */
const CONTROLS = /(?![\t\n\r])\p{Cc}/gu;

/** A failure outside any `testcase`, as of a suite's set-up, becomes a case named after its suite. */
export function parseJunit(xml: string): JunitFile {
  const [cases, comments, suiteNames] = [new Array<TestCase>(), new Array<string>(), new Array<string>()];
  const open: { attributes: Attributes; test?: TestCase; failure?: Failure }[] = [];
  let statedFailures = 0;
  const addCase = (attributes: Attributes): TestCase => {
    const test = {
      attributes,
      failures: [],
      skipped: /^(?:skip(?:ped)?|not[_ -]?run|disabled|ignored|pending|todo)$/i.test(
        attributes["status"] ?? "",
      ),
    };
    cases.push(test);
    return test;
  };
  const addText = (text: string): void => {
    const failure = open.at(-1)?.failure;
    if (failure) failure.text += text;
  };
  const parser = new SaxesParser({ xmlns: false });
  parser.on("opentag", ({ name, attributes }) => {
    const parent = open.at(-1);
    const isSuite = name === "testsuite" || name === "testsuites";
    if (!parent && !isSuite) throw new Unreadable(`its root is <${name}>, not <testsuites> or <testsuite>`);
    if (open.length > MAX_DEPTH) throw new Unreadable(`it nests more than ${MAX_DEPTH} deep`);
    const element: (typeof open)[number] = { attributes };
    if (name === "testsuite") suiteNames.push(attributes["name"] ?? "");
    if (isSuite)
      statedFailures = Math.max(
        statedFailures,
        countIn(attributes, "failures") + countIn(attributes, "errors"),
      );
    else if (name === "testcase") element.test = addCase(attributes);
    else if (name === "skipped" && parent?.test) parent.test.skipped = true;
    else if (parent && (name === "failure" || name === "error")) {
      element.failure = { message: attributes["message"] ?? "", type: attributes["type"], text: "" };
      (parent.test ?? addCase(parent.attributes)).failures.push(element.failure);
    }
    open.push(element);
  });
  parser.on("closetag", () => void open.pop());
  parser.on("text", addText);
  parser.on("cdata", addText);
  parser.on("comment", (comment) => void comments.push(comment.trim()));
  parser.on("error", ({ message }) => {
    throw new Unreadable(message);
  });
  parser.write(stripVTControlCharacters(xml).replace(CONTROLS, "").trimStart()).close();
  for (const test of cases) {
    // Some runners state the outcome only in an attribute.
    const { status = "", result = "" } = test.attributes;
    const stated = [status, result].find((word) => FAILED.test(word));
    if (stated !== undefined && test.failures.length === 0)
      test.failures.push({ message: `its status is "${stated}"`, type: undefined, text: "" });
  }
  return { cases, statedFailures, comments, suiteNames };
}

function countIn(attributes: Attributes, name: string): number {
  return Number(attributes[name]) || 0;
}
