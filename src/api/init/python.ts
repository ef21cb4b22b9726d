import { posix } from "node:path";
import { Code, type Block } from "../import/layout.js";
import type { Product } from "./product.js";
import { outermost, type Tree } from "./tree.js";

const MANIFEST = /(?:^|\/)(?:pyproject\.toml|setup\.(?:py|cfg)|Pipfile|pytest\.ini)$/;
const SETTINGS = [
  "pyproject.toml",
  "setup.cfg",
  "tox.ini",
  "Pipfile",
  "requirements.txt",
  "requirements-dev.txt",
];
const TEST = /(?:^|\/)(?:test_[^/]*|[^/]*_test)\.py$/;

/** With no manifest, Python counts only where it is alone: other projects keep their scripts in it. */
export function pythonProducts(tree: Tree, isAlone: boolean): Product[] {
  const sources = tree.named(/\.py$/);
  const within = (folder: string): string[] =>
    sources.filter((file) => folder === "." || file.startsWith(`${folder}/`));
  const declared = outermost(tree.foldersWith(MANIFEST));
  const loose = isAlone
    ? ["."]
    : outermost(tree.foldersWith(/(?:^|\/)requirements\.txt$/), (folder) =>
        within(folder).some((file) => TEST.test(file)),
      );
  return (declared.length > 0 ? declared : loose)
    .filter((folder) => within(folder).length > 0)
    .map((folder) => pythonProduct(folder, within(folder), tree));
}

function pythonProduct(folder: string, sources: readonly string[], tree: Tree): Product {
  const settings = SETTINGS.map((file) => tree.text(posix.join(folder, file))).join("\n");
  const uses = (tool: string, ...files: string[]): boolean =>
    new RegExp(String.raw`\b${tool}\b`).test(settings) ||
    files.some((file) => tree.has(posix.join(folder, file)));
  const check = (name: string, adapter: string, ...command: string[]): Block => ({
    head: `check ${name}: ${adapter}`,
    attributes: { folder: folder === "." ? undefined : folder, command },
  });
  const targets = /^files\s*=/m.test(settings) ? [] : ["."];
  const [isTyped, lints] = [uses("mypy", "mypy.ini", ".mypy.ini"), uses("ruff", "ruff.toml", ".ruff.toml")];
  const statics = [
    isTyped && check("types", "junit.report", "mypy", "--junit-xml={report}", ...targets),
    lints && check("lint", "sarif.report", "ruff", "check", "--no-fix", "--output-format=sarif"),
  ].filter((block) => block !== false);
  const unit = check("unit", "junit.report", "pytest", "--junit-xml={report}");
  // This is what `python -m pytest` adds. The result then still belongs to pytest's version, not to Python's.
  const variables = new Code('{ PYTHONPATH = "." }');
  const needs = (step: string): { needs: Code[] } => ({ needs: [new Code(step)] });
  const test = {
    head: "mandatory phase test",
    blocks: [{ ...unit, attributes: { ...unit.attributes, variables } }],
  };
  const phases =
    statics.length > 0
      ? [
          { head: "mandatory phase static", blocks: statics },
          { ...test, attributes: needs("static") },
        ]
      : [test];
  const name = /^\[(?:project|tool\.poetry|metadata)\][^[]*?^name\s*=\s*["']?([\w.-]+)/m.exec(settings)?.[1];
  return {
    kind: "python",
    name: name ?? posix.basename(folder),
    summary: `Python${folder === "." ? "" : ` in ${folder}`}`,
    blocks: [...phases, { head: "gate ready", attributes: needs("test") }],
    expectations: [],
    advice: [
      !sources.some((file) => TEST.test(file)) &&
        `Write a test such as ${posix.join(folder, "tests/test_first.py")}. With none, the workflow fails.`,
      !isTyped && "The project's settings name no mypy, so types are not checked.",
      !lints && "The project's settings name no Ruff, so nothing is linted.",
    ].filter((line) => line !== false),
  };
}
