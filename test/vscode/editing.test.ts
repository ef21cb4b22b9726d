import picomatch from "picomatch";
import { expect, test } from "vitest";
import { CHECKED_FILES } from "../../src/lsp/vscode/documents.js";
import configuration from "../../src/lsp/vscode/language-configuration.json" with { type: "json" };
import snippets from "../../src/lsp/vscode/snippets.json" with { type: "json" };
import { diagnose, PASSES, workflow } from "../support/compile.js";

const RELEASE = [`phase test { ${PASSES} }`, "gate release { needs = [test] }"];

test.each(Object.entries(snippets))("the snippet '%s' compiles as it is inserted", (_title, snippet) => {
  const text = snippet.body.join("\n").replace(/\$\{\d+:([^}]*)\}/g, "$1");
  expect(diagnose("isFileTemplate" in snippet ? text : workflow(...RELEASE, text))).toEqual([]);
});

test("a word holds any letters and inner hyphens", () => {
  const { pattern, flags } = configuration.wordPattern;
  const words = "-a.b-c, 检查-一 größe_2- 20ms".match(new RegExp(pattern, `g${flags}`));
  expect(words).toEqual(["a", "b-c", "检查-一", "größe_2", "20ms"]);
});

test.each([
  ["phase p {", true, false],
  ["needs = [ // why", true, false],
  ['use u: w for url in ["http://a"] {', true, false],
  ["check c { x = 1 }", false, false],
  ["// phase p {", false, false],
  ['run = "echo { // a"', false, false],
  ["  }", false, true],
  ["  ] {", true, true],
])("%s indents the next line: %s, and outdents itself: %s", (line, indents, outdents) => {
  const { increaseIndentPattern, decreaseIndentPattern } = configuration.indentationRules;
  const matches = [increaseIndentPattern, decreaseIndentPattern].map((each) => new RegExp(each).test(line));
  expect(matches).toEqual([indents, outdents]);
});

test("Structured Text and scenario files are sent to the server, in any letter case", () => {
  const isSent = picomatch(CHECKED_FILES.map(({ pattern }) => pattern));
  const sent = ["p/a.st", "p/A.ST", "a.Csv", "a.tsv", "a.TXT", "a.json", "a.JSON5", "a.WaveDrom"];
  expect([...sent, "a.rst", "a.xlsx", "a.jsonl"].filter((path) => isSent(path))).toEqual(sent);
});
