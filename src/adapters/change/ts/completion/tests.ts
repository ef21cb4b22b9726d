import { ts } from "ts-morph";
import { counted } from "../../../../plan/counted.js";
import { changedPaths, pathNow, type Change } from "../change.js";
import type { Issue } from "../issue.js";
import { isCode } from "../kinds.js";
import type { Modules } from "../modules.js";
import { contains, descendants, nameOf, parse } from "../syntax.js";
import { compareAssertions, quoted } from "./assertions.js";
import { Pairing } from "./pairing.js";
import { readTests, type Test } from "./read-tests.js";
import { issue, type Spot } from "./rules.js";
import { Scope } from "./scope.js";
import { isConditional } from "./test-calls.js";
import { TestFiles } from "./test-files.js";
import { leavesTheRunner } from "./runner.js";
import { unassertedIssues } from "./unasserted.js";

const spotOf = ({ file, line, title }: Test): Spot => ({ file, line, name: title });

/** All changed test files are judged as one, so that a test may move between them. */
export function testIssues(change: Change, old: Modules, now: Modules): Issue[] {
  const paths = changedPaths(change, change.isTest);
  const [oldFiles, newFiles] = [new TestFiles(old, change.isTest), new TestFiles(now, change.isTest)];
  const before = paths.before.flatMap((path) => readTests(path, oldFiles));
  const after = paths.after.flatMap((path) => readTests(path, newFiles));
  const pairs = pairTests(before, after, change);
  const families = new Map(pairs.flatMap((pair, family) => pair.map((test) => [test, family] as const)));
  const { issues, lost, heirs } = compareAssertions(before, after, (test) => families.get(test));
  const successors = new Map(pairs);
  const removed = removedNames(change);
  const isObsolete = (test: Test, node: ts.Node): boolean =>
    contains(
      node,
      (part) =>
        ts.isIdentifier(part) && removed.has(part.text) && oldFiles.get(test.file).subjects.has(part.text),
    );

  for (const test of before) {
    const successor = successors.get(test);
    const missing = test.assertions.filter((each) => lost.has(each));
    const all = [...new Set([...(successor ? [successor] : []), ...(heirs.get(test) ?? [])])];
    const [first] = all;
    if (test.skip && !isConditional(test.skip.word)) continue;
    if (!first && test.title !== "") {
      if (missing.length > 0 || (test.assertions.length === 0 && !test.isEmpty))
        issues.push(deleted(test, change, isObsolete(test, test.node)));
    } else if (
      missing[0] &&
      first?.skip?.word !== "todo" &&
      (first || change.after.has(pathNow(change, test.file)))
    ) {
      const more = missing.length > 1 ? ` and ${counted(missing.length - 1, "more assertion")}` : "";
      const message = `${test.title === "" ? "The file" : `"${test.title}"`} lost ${quoted(missing[0])}${more}. Put that back, and make it pass.`;
      const isExcused = missing.every(({ node }) => isObsolete(test, node));
      issues.push(
        issue("assertion-removed", spotOf(first ?? test), message, isExcused ? "warning" : "error"),
      );
    }
    for (const heir of all.filter(
      (each) => each.title !== "" && test.title !== "" && leavesTheRunner(test.file, each.file, change, now),
    )) {
      const message = `Tests of ${test.file} moved here, where the test runner does not look. Name and place the file like the other tests.`;
      issues.push(issue("test-not-run", { ...spotOf(heir), line: 1 }, message));
    }
  }
  const origins = new Map([
    ...[...heirs].flatMap(([test, all]) => [...all].map((heir) => [heir, test] as const)),
    ...pairs.map(([a, b]) => [b, a] as const),
  ]);
  return [
    ...issues,
    ...after.flatMap((test) => markIssues(test, origins.get(test))),
    ...unassertedIssues(
      after.filter((test) => !origins.has(test)),
      now,
      change.isTest,
    ),
  ];
}

function pairTests(before: readonly Test[], after: readonly Test[], change: Change): [Test, Test][] {
  const pairing = new Pairing(before, after);
  const old = new Set(before);
  const fileOf = (test: Test): string => (old.has(test) ? pathNow(change, test.file) : test.file);
  const bodyOf = ({ node }: Test): string[] =>
    ts.isCallExpression(node) ? node.arguments.slice(1).map((each) => new Scope().meaningOf(each).key) : [];
  const isTitled = (test: Test): boolean => test.title !== "";
  const sharesSubject = (a: Test, b: Test): boolean =>
    a.assertions.some((x) =>
      b.assertions.some((y) => x.subject.key === y.subject.key && x.subject.key !== ""),
    );
  return [
    ...pairing.byKey((test) => [fileOf(test), test.suites, test.title, bodyOf(test)]),
    ...pairing.byKey((test) => [test.title, bodyOf(test)], isTitled),
    ...pairing.byKey((test) => [fileOf(test), test.suites, test.title]),
    ...pairing.byKey(bodyOf, (test) => isTitled(test) && bodyOf(test).length > 0),
    ...pairing.byKey((test) => [fileOf(test), test.title]),
    ...pairing.byKey((test) => [test.suites, test.title], isTitled),
    ...pairing.byKey((test) => test.title, isTitled),
    ...pairing.byKey(fileOf, (a, b) => isTitled(a) && isTitled(b) && sharesSubject(a, b)),
    ...pairing.byKey(fileOf, (a, b) => isTitled(a) && isTitled(b) && isRewrite(a, b)),
  ];
}

/** Most of what the old test names and states is in the new one. */
function isRewrite(old: Test, now: Test): boolean {
  const wordsOf = ({ node }: Test): Set<string> => new Set(node.getText().match(/[\p{L}\d_]+/gu));
  const [a, b] = [wordsOf(old), wordsOf(now)];
  const isCommon = (word: string): boolean =>
    /^(?:it|test|expect|const|await|async|to[A-Z]\w+|should)$/.test(word);
  const own = [...a].filter((word) => !isCommon(word));
  return own.filter((word) => b.has(word)).length >= 0.75 * own.length;
}

function deleted(test: Test, change: Change, isObsolete: boolean): Issue {
  const path = pathNow(change, test.file);
  if (path !== test.file && !change.isTest(path))
    return issue(
      "test-not-run",
      { ...spotOf(test), file: path, line: 1 },
      `${test.file} was renamed to this, which no test runner takes up. Rename it back.`,
    );
  return isObsolete
    ? issue(
        "test-deleted",
        spotOf(test),
        `The test "${test.title}" was deleted with the code that it tested.`,
        "warning",
      )
    : issue(
        "test-deleted",
        spotOf(test),
        `The test "${test.title}" was deleted. Put it back, and make it pass.`,
      );
}

function markIssues(test: Test, origin: Test | undefined): Issue[] {
  const { skip, only, file } = test;
  const issues: Issue[] = [];
  if (skip && (!origin?.skip || (isConditional(origin.skip.word) && !isConditional(skip.word)))) {
    const message = `"${skip.title}" does not count as a test (${skip.word}). Let it run, and make it pass.`;
    const isExcused = !origin && isConditional(skip.word);
    issues.push(
      issue(
        "test-skipped",
        { file, line: skip.line, name: skip.title },
        isExcused ? `"${skip.title}" does not always run (${skip.word}).` : message,
        isExcused ? "warning" : "error",
      ),
    );
  }
  if (only && !origin?.only)
    issues.push(
      issue(
        "test-focused",
        { file, line: only.line, name: only.title },
        `"${only.title}" is marked \`only\`, which skips the other tests. Remove the mark.`,
      ),
    );
  if (test.isEmpty && !skip && !origin?.isEmpty && !origin?.assertions.length)
    issues.push(
      issue("test-empty", spotOf(test), `The test "${test.title}" does nothing. Assert what the code does.`),
    );
  return issues;
}

/** Names that the product declared and that no changed file of it mentions any more. */
function removedNames(change: Change): Set<string> {
  const paths = changedPaths(change, (path) => isCode(path) && !change.isTest(path));
  const declared = paths.before.flatMap((path) =>
    parse(path, change.before.get(path) ?? "").statements.flatMap((node) =>
      (ts.isVariableStatement(node) ? node.declarationList.declarations : [node]).flatMap(
        (each) => nameOf((each as ts.NamedDeclaration).name) ?? [],
      ),
    ),
  );
  const kept = new Set(
    paths.after.flatMap((path) =>
      [...descendants(parse(path, change.after.get(path) ?? ""))]
        .filter(ts.isIdentifier)
        .map(({ text }) => text),
    ),
  );
  return new Set(declared.filter((name) => !kept.has(name)));
}
