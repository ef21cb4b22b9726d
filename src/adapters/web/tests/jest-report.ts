import { stripVTControlCharacters } from "node:util";
import * as z from "zod/mini";
import type { Finding } from "../../../plan/adapter.js";
import { readText } from "../installed.js";
import { readJson } from "../json.js";
import { placeIn, withoutForeignFrames } from "../reports/places.js";
import type { Site } from "../site.js";
import { excerpt, joined, type Account } from "../verdict.js";

const TEST_FILE = z.object({
  name: z.string(),
  status: z.string(),
  message: z.string(),
  assertionResults: z.array(
    z.object({ fullName: z.string(), status: z.string(), failureMessages: z.nullish(z.array(z.string())) }),
  ),
});
const REPORT = z.object({ testResults: z.array(TEST_FILE) });

const FOCUSED = /^[ \t]*(?:(?:it|test|describe)(?:\.concurrent)?\.only|fit|fdescribe)\s*[.(`]/m;

/** Reads what `jest --json` writes. */
export function readJest(json: string, site: Site): Account {
  const files = readJson(json, REPORT).testResults.filter(
    ({ name }) => !site.shown(name).startsWith(".trellis/"),
  );
  return joined(files.map((file) => accountOf(file, site)));
}

function accountOf(
  { name, status, message, assertionResults: tests }: z.infer<typeof TEST_FILE>,
  site: Site,
): Account {
  const failure = (title: string, told: string): Finding => {
    const text = withoutForeignFrames(stripVTControlCharacters(told));
    const said = text.split("\n").find((line) => /^\s*[^\s●]/.test(line)) ?? "it failed";
    const place = placeIn(text, site) ?? { file: site.shown(name) };
    return { severity: "error", message: `${title}: ${said.trim()}`, ...place, detail: excerpt(text) };
  };
  const findings = tests
    .filter((test) => test.status === "failed")
    .map(({ fullName, failureMessages }) => failure(fullName, failureMessages?.join("\n") ?? ""));
  if (status === "failed" && findings.length === 0) findings.push(failure("The file failed", message));
  const count = tests.filter((test) => test.status === "passed" || test.status === "failed").length;
  const skipped = tests.length - count;
  return {
    count,
    skipped,
    files: [name],
    findings: skipped > 0 ? [...findings, ...focusIn(name, site)] : findings,
  };
}

/** Jest has no option against `.only`, and reports the tests that it leaves out as skipped. */
function focusIn(path: string, site: Site): Finding[] {
  const file = site.ownFile(path);
  const text = file === undefined ? "" : readText(path);
  const at = text.search(FOCUSED);
  if (at < 0) return [];
  const line = text.slice(0, at).split("\n").length;
  return [
    {
      severity: "error",
      rule: "only",
      message: "`.only` keeps this file's other tests from running",
      file,
      line,
    },
  ];
}
