import type { Matcher } from "../../arguments.js";
import { Asserting } from "../asserting.js";
import type { Issue } from "../issue.js";
import type { Modules } from "../modules.js";
import { Program } from "../program.js";
import { descendants, lineOf } from "../syntax.js";
import type { Test } from "./read-tests.js";
import { issue } from "./rules.js";
import { TestCalls } from "./test-calls.js";

/** Only a warning, since a test may be meant to show no more than that nothing throws. */
export function unassertedIssues(added: readonly Test[], modules: Modules, isTest: Matcher): Issue[] {
  const suspects = added.filter(
    ({ title, assertions, isEmpty, skip }) => title !== "" && assertions.length === 0 && !isEmpty && !skip,
  );
  if (suspects.length === 0) return [];
  const files = [...new Set(suspects.map(({ file }) => file))];
  const program = new Program(modules, files, { withTypes: false });
  const asserting = new Asserting(program, isTest);
  return files.flatMap((file) => {
    const source = program.source(file);
    if (!source) return [];
    const calls = new TestCalls(source);
    const lines = [...descendants(source)].flatMap((node) => {
      const call = calls.of(node);
      return call?.body && !call.isSuite && !asserting.has(call.body) ? [lineOf(node)] : [];
    });
    return suspects
      .filter((test) => test.file === file && lines.includes(test.line))
      .map(({ line, title }) =>
        issue(
          "test-empty",
          { file, line, name: title },
          `The test "${title}" asserts nothing. Assert what the code does.`,
          "warning",
        ),
      );
  });
}
