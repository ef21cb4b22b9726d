import { posix } from "node:path";
import picomatch from "picomatch";
import type { Finding } from "../../../plan/adapter.js";
import { toWords, type ValueRecord } from "../../../plan/value.js";
import { changedFiles, findBase } from "../../change/base.js";
import { isFixture, isManifest } from "../../change/ts/kinds.js";
import { Halt } from "../../outcome.js";
import type { Site } from "../site.js";
import type { Account } from "../verdict.js";
import { isRunByOtherScript } from "./other-scripts.js";
import { CODE, Sources, stemOf } from "./sources.js";

const DECLARATION =
  /^([ \t]*)(?:await )?(?:it|test|describe|suite)(?:\.\w+)*\s*[(`]\s*(?:(["'])([\w ,.:-]+)\2)?/gm;
/** Strings are matched too, so that a glob in one starts no comment. */
const QUOTED = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\/\/.*|\/\*[^]*?\*\/|`(?:\\[^]|[^`\\])*`/g;
const OF_OTHER_TOOL = /(?:^|\/)cypress\/|\.(?:cy|test-d|bench|stories)\.\w+$/;
const USES_OTHER_TOOL = /["'](?:@playwright\/|playwright\/test|@wdio\/|detox["'])|\bcy\.\w+\(/;

/** The test files that are new since the base, and that neither these `scripts` ran nor another would. */
export async function findNotRun(
  account: Account,
  scripts: readonly string[],
  args: ValueRecord,
  site: Site,
): Promise<Finding[]> {
  const isExcepted = picomatch(toWords(args["run_elsewhere"] ?? null), { dot: true });
  const added = (await newFiles(args, site))
    .filter((path) => CODE.test(path) && !isExcepted(path))
    .map((path) => posix.relative(site.folder, posix.join(site.root, path)))
    .filter((file) => !file.startsWith("../") && !isFixture(file) && !OF_OTHER_TOOL.test(file));
  if (added.length === 0) return [];
  const sources = await Sources.of(site);
  const ran = sources.reachedFrom(filesThatRan(account, sources, site));
  const ownPackages = sources.files
    .filter((file) => isManifest(file) && file.includes("/") && /"test"\s*:/.test(sources.text(file)))
    .map((file) => `${posix.dirname(file)}/`);
  return added
    .filter((file) => !ran.has(file) && declarationsIn(sources.text(file)).length > 0)
    .filter((file) => !ownPackages.some((folder) => file.startsWith(folder)))
    .filter(
      (file) => ![...sources.reachedFrom([file])].some((each) => USES_OTHER_TOOL.test(sources.text(each))),
    )
    .filter((file) => !isRunByOtherScript(file, scripts, sources, site))
    .map((file) => ({
      severity: "error",
      rule: "test-not-run",
      file: site.shown(file),
      message:
        "This new file declares tests, and no script runs it. Name and place it as the other tests are; or list it in `run_elsewhere`.",
    }));
}

/** With no base nothing is known to be new. The checks of the change report that. */
async function newFiles(args: ValueRecord, { host }: Site): Promise<string[]> {
  try {
    const changes = await changedFiles(await findBase(args, host), host);
    return changes.filter(({ status }) => status === "added" || status === "renamed").map(({ path }) => path);
  } catch (error) {
    if (error instanceof Halt && error.judgement.verdict === "invalid") return [];
    throw error;
  }
}

function filesThatRan({ files = [], titles = [] }: Account, sources: Sources, site: Site): string[] {
  const [known, said] = [new Set(sources.files), new Set(titles)];
  const named = [...new Set(files)].map((path) =>
    posix.relative(site.folder, posix.resolve(site.folder, path)),
  );
  // A runner names a file from a root of its own, or names the compiled copy.
  const stems = new Set(named.filter((path) => !known.has(path)).map(stemOf));
  const hasTitle = (file: string): boolean => {
    const declared = declarationsIn(sources.text(file));
    const plain = declared.flatMap(([, , , title]) => title ?? []);
    return plain.length > 0 ? plain.some((title) => said.has(title)) : declared.length > 0;
  };
  const others = sources.files.filter(
    (file) => CODE.test(file) && (stems.has(stemOf(file)) || (said.size > 0 && hasTitle(file))),
  );
  return [...named, ...others];
}

/** Tests in a function that a file exports are a helper's. */
function declarationsIn(text: string): RegExpExecArray[] {
  const code = text.replace(QUOTED, (part) => (/^["']/.test(part) ? part : part.startsWith("`") ? "``" : ""));
  const all = [...code.matchAll(DECLARATION)];
  const isHelper = /^(?:export|module\.exports|exports\.)/m.test(code) && all.every(([, indent]) => indent);
  return isHelper ? [] : all;
}
