import { posix } from "node:path";
import { commandsOf } from "../../adapters/web/scripts.js";
import { runnerOf } from "../../adapters/web/tests/runners.js";
import { isRecord, mapValues, toRecord, toText, type Value, type ValueRecord } from "../../plan/value.js";
import { TrellisError } from "../../runtime/problem.js";
import { Code } from "../import/layout.js";
import type { Product } from "./product.js";
import { outermost, type Tree } from "./tree.js";
import { artifactOf } from "./web-artifacts.js";

const LINTERS = ["eslint", "oxlint", "biome"];
const RUNNER = /\b(?:vitest|jest|mocha)\b|--test\b/;

/** A workspace is one product if its root runs the tests and leaves no types unchecked. Otherwise each package is. */
export function webProducts(tree: Tree): Product[] {
  const typed = outermost(tree.foldersWith(/\/tsconfig\.json$/), (folder) =>
    tree.has(`${folder}/package.json`),
  );
  const packages = outermost(tree.foldersWith(/(?:^|\/)package\.json$/), (folder) => {
    const isWorkspace =
      "workspaces" in manifestOf(folder, tree) || tree.has(posix.join(folder, "pnpm-workspace.yaml"));
    const isTypedOnlyInside =
      !tree.has(posix.join(folder, "tsconfig.json")) &&
      typed.some((each) => folder === "." || each.startsWith(`${folder}/`));
    return (
      !isWorkspace || (!isTypedOnlyInside && RUNNER.test(Object.values(scriptsOf(folder, tree)).join(" ")))
    );
  });
  const sources = tree.named(/\.[cm]?[jt]sx?$|\.vue$/);
  return packages
    .filter((folder) => sources.some((file) => folder === "." || file.startsWith(`${folder}/`)))
    .map((folder) => webProduct(folder, tree));
}

function webProduct(folder: string, tree: Tree): Product {
  const [manifest, scripts] = [manifestOf(folder, tree), scriptsOf(folder, tree)];
  const has = (file: string): boolean => tree.has(posix.join(folder, file));
  const tools = [manifest, manifestOf(".", tree)].flatMap((each) =>
    Object.keys({ ...toRecord(each["dependencies"]), ...toRecord(each["devDependencies"]) }),
  );
  const isTyped = has("tsconfig.json");
  const lints = LINTERS.some((name) => tools.some((tool) => posix.basename(tool) === name));
  const runs = (name: string): boolean => commandsOf(name, scripts).slice(-1).some(runnerOf);
  const testScript = ["test", "test:unit", "unit"].find(runs);
  const builds = "build" in scripts;
  const artifact = artifactOf(folder, scripts, tree)?.replace(/\/$/, "");
  const attributes = {
    folder: folder === "." ? undefined : folder,
    compiler: isTyped ? (tools.includes("vue-tsc") ? "vue-tsc" : undefined) : "none",
    linter: lints ? undefined : "none",
    test_script: testScript === "test" ? undefined : testScript,
    build_script: builds ? undefined : new Code("none"),
    artifacts: artifact === undefined || artifact === posix.join(folder, "dist") ? undefined : [artifact],
  };
  const where = posix.join(folder, "package.json");
  const advice = [
    !has("node_modules") &&
      !tree.has("node_modules") &&
      tools.length > 0 &&
      `Install the packages of ${where}: the checks use the project's own tools.`,
    testScript === undefined &&
      (RUNNER.test(scripts["test"] ?? "")
        ? `The script \`test\` of ${where} does not end in its test runner, so its tests cannot be counted. Put the runner last, or give it a script of its own and name that in \`test_script\`.`
        : `The script \`test\` of ${where} must end in Vitest, Jest, Mocha or \`node --test\`; or else set \`test_command\`. With no test, the workflow fails.`),
    !isTyped && `There is no tsconfig.json beside ${where}, so types are not checked.`,
    !lints && `${where} names no ESLint, oxlint or Biome, so nothing is linted.`,
  ];
  return {
    kind: "web",
    name: posix.basename(toText(manifest["name"] ?? "") || folder),
    summary: `${isTyped ? "TypeScript" : "JavaScript"}${folder === "." ? "" : ` in ${folder}`}`,
    blocks: [{ head: "use code: std.web", attributes }],
    expectations: [],
    advice: advice.filter((line) => line !== false),
  };
}

function scriptsOf(folder: string, tree: Tree): Readonly<Record<string, string>> {
  return mapValues(toRecord(manifestOf(folder, tree)["scripts"]), toText);
}

function manifestOf(folder: string, tree: Tree): ValueRecord {
  const path = posix.join(folder, "package.json");
  try {
    const data = JSON.parse(tree.text(path) || "{}") as Value;
    return isRecord(data) ? data : {};
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw new TrellisError("invalid", `${path} is not valid JSON: ${error.message}.`);
  }
}
