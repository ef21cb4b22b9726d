import { relative } from "node:path";
import type { ValueRecord } from "../../../plan/value.js";
import { changedFiles, findBase, type ChangedFile } from "../../change/base.js";
import { isNamedAsTest, isTestConfig } from "../../change/ts/kinds.js";
import { Halt } from "../../outcome.js";
import type { Site } from "../site.js";
import type { Runner } from "./runners.js";
import { CODE, isTest, Sources } from "./sources.js";

/** Files that act on tests which do not import them. */
const AMBIENT = /config|setup|teardown|workspace|global|fixture|__mocks__|\.d\.[cm]?ts$|(?:^|\/)\./i;
/** Git quotes any other name, and a runner then misses the file. */
const PLAIN = /^[ !#-[\]-~]+$/;
/** Ways to run code that leave no import for a runner to follow. */
const UNTRACEABLE =
  /["'](?:node:)?(?:child_process|worker_threads|cluster|vm|execa|tinyexec|cross-spawn|shelljs|zx)["']|\bnew Worker\(|\bcreateRequire\b|\b(?:importActual|requireActual)\b|\b(?:import|require)\s*\((?!\s*["'][^"']*["']\s*[,)])/;
const REQUIRE = /\brequire\s*\(\s*["'](?!node:)/;
const READS_FILES = /["'](?:node:)?fs(?:\/promises|-extra)?["']/;

/** The commit to give a runner so that it selects the related tests; or why all must run. */
export type Selection = { readonly since: string } | { readonly whyAll: string };

export async function selectRelated(args: ValueRecord, runner: Runner, site: Site): Promise<Selection> {
  try {
    const base = await findBase(args, site.host);
    if (base.head === undefined) return { whyAll: "there is no commit" };
    const [changes, folder] = [await changedFiles(base, site.host), relative(site.root, site.folder)];
    const changed = changes.map(({ path }) => relative(folder, path));
    const whyAll = reasonForAll(changes, folder) ?? blindSpot(changed, await Sources.of(site), runner);
    return whyAll === undefined ? { since: base.commit } : { whyAll };
  } catch (error) {
    if (error instanceof Halt) return { whyAll: error.message };
    throw error;
  }
}

/** Why a test that the change breaks might not be seen to import it. */
function blindSpot(
  changed: readonly string[],
  sources: Sources,
  { followsRequire }: Runner,
): string | undefined {
  const isSetUp = (file: string): boolean =>
    isTestConfig(file) || (/setup|teardown/i.test(file) && !isNamedAsTest(file));
  const bySetUp = sources.reachedFrom(sources.files.filter(isSetUp));
  const byTests = sources.reachedFrom(sources.files.filter(isTest));
  for (const file of changed) {
    if (bySetUp.has(file)) return `the tests' set-up imports ${file}`;
    if (!byTests.has(file)) return `no test imports ${file}`;
  }
  for (const file of [...byTests, ...bySetUp].filter((each) => CODE.test(each))) {
    const [text, unseen] = [sources.text(file), sources.unseenImportIn(file)];
    if (unseen !== undefined) return `${file} imports ${unseen}`;
    if (
      UNTRACEABLE.test(text) ||
      (!followsRequire && REQUIRE.test(text)) ||
      (isTest(file) && READS_FILES.test(text))
    )
      return `${file} may use code that it does not import`;
  }
  return undefined;
}

/** Imports show what a change can break only where all of it is code in `folder` that is still there. */
export function reasonForAll(
  changes: readonly Pick<ChangedFile, "status" | "path">[],
  folder: string,
): string | undefined {
  if (changes.length === 0) return "nothing changed";
  const prefix = folder === "" ? "" : `${folder}/`;
  const blind = changes.find(
    ({ status, path }) =>
      status === "deleted" ||
      status === "renamed" ||
      !path.startsWith(prefix) ||
      !CODE.test(path) ||
      !PLAIN.test(path) ||
      AMBIENT.test(path.slice(prefix.length)),
  );
  return blind && `${blind.path} was ${blind.status}`;
}
