import { posix } from "node:path";
import { ts } from "ts-morph";
import { matcher } from "../../arguments.js";
import { changedPaths, type Change } from "../change.js";
import type { Modules } from "../modules.js";
import { scriptsOf } from "./scripts.js";
import { excluderOf, ofTestRun, settingsFor, TEST_SELECTORS, under } from "./settings.js";

const DEFAULT_NAME = /\.(?:test|spec)\.[cm]?[jt]sx?$/;

/** Whether tests that ran in one file do not run in the other, by the runner's settings or else by its defaults. */
export function leavesTheRunner(oldPath: string, path: string, change: Change, modules: Modules): boolean {
  if (oldPath === path || isImported(path, change, modules)) return false;
  const folder = modules.packages.ownerOf(path);
  const settings = ofTestRun(
    [...new Set([folder, "."])].flatMap((each) => settingsFor("test", each, change.after)),
  );
  const excluder = excluderOf(settings, TEST_SELECTORS);
  if (excluder(path))
    return !excluderOf(
      ofTestRun(settingsFor("test", modules.packages.ownerOf(oldPath), change.before)),
      TEST_SELECTORS,
    )(oldPath);
  if (under(["include", "testMatch", "testRegex", "spec"], settings).length > 0) return false;
  const manifest = change.after.get(posix.join(folder, "package.json")) ?? "";
  const words = (scriptsOf(manifest).get("test") ?? "").split(/[\s"']+/).filter((word) => /[*/]/.test(word));
  const isListed = matcher(words.map((word) => posix.join(folder, word)));
  if (isListed(oldPath) && !isListed(path)) return true;
  if (words.some((word) => word.includes("*")) && isListed(path)) return false;
  // Jest runs all in `__tests__`; Mocha, AVA and Node all in `test`.
  const isInItsFolder = /jest"/.test(manifest)
    ? /__tests__\//.test(path)
    : /"(?:mocha|ava)"|--test\b/.test(manifest) && /(?:^|\/)test\//.test(path);
  return DEFAULT_NAME.test(oldPath) && !DEFAULT_NAME.test(path) && !isInItsFolder;
}

/** A suite may live in a file that the test files import. */
function isImported(path: string, change: Change, modules: Modules): boolean {
  const name = posix.basename(path).split(".")[0] ?? "";
  return changedPaths(change, (each) => DEFAULT_NAME.test(each)).after.some((importer) => {
    const text = change.after.get(importer) ?? "";
    return (
      text.includes(name) &&
      ts
        .preProcessFile(text, true, true)
        .importedFiles.some(({ fileName }) => modules.resolveCode(fileName, importer) === path)
    );
  });
}
