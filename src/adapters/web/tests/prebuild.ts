import { resolve, relative } from "node:path";
import type { AdapterHost } from "../../../plan/adapter.js";
import { counted } from "../../../plan/counted.js";
import { toText, toWords, type ValueRecord } from "../../../plan/value.js";
import { isTestConfig, isToolConfig } from "../../change/ts/kinds.js";
import { judge, type Judgement } from "../../outcome.js";
import { commandsOf } from "../scripts.js";
import { Site } from "../site.js";
import { ending, excerpt } from "../verdict.js";
import { runnerOf } from "./runners.js";
import { CODE, isTest, Sources } from "./sources.js";

/** Tests that load an old build say nothing of today's sources. A needless build costs only time, so a hint is enough. */
export async function buildForTests(args: ValueRecord, host: AdapterHost): Promise<Judgement> {
  const site = new Site(args, host);
  const sources = await Sources.of(site);
  const why = args["always"] === true ? "the workflow asks for it" : reasonToBuild(args, sources, site);
  const { length } = sources.files;
  if (why === undefined)
    return judge([], length, `not needed: ${counted(length, "file")}, and no test loads the build`);
  const script = toText(args["script"] ?? null);
  const ran = await site.run("npm", ["run", script]);
  if (ran.exitCode === 0) return judge([], 1, `built before the tests, as ${why}`);
  const message = `\`npm run ${script}\` ${ending(ran)}. Mend the build: it runs before the tests, as ${why}.`;
  return judge(
    [{ severity: "error", rule: "build", message, detail: excerpt(ran.output, "end") }],
    1,
    "1 build",
  );
}

function reasonToBuild(args: ValueRecord, sources: Sources, site: Site): string | undefined {
  const names = toWords(args["artifacts"] ?? null)
    .flatMap((path) => relative(site.folder, resolve(site.root, path)).split("/"))
    .filter((name) => /^[^*?{[!]+$/.test(name) && name !== "..");
  const namedIn = (text: string): string | undefined =>
    names.find((name) => new RegExp(`["'\`/=]${name.replace(/[^\w-]/g, "\\$&")}["'\`/]`).test(text));

  const scripts = site.scripts();
  const testWords = Object.keys(scripts).flatMap((name) => {
    const commands = commandsOf(name, scripts);
    return /test/.test(name) || commands.some(runnerOf) ? commands.flatMap(({ words }) => words) : [];
  });
  const commands = [args["command"], args["further_command"]].flatMap((each) => toWords(each ?? null));
  const inCommand = namedIn(JSON.stringify([...testWords, ...commands]));
  if (inCommand !== undefined) return `a test command names ${inCommand}`;

  // Any code counts, since a test may start a program such as `bin/cli.js`, which loads the build.
  const mayRun = (file: string): boolean => isTestConfig(file) || (CODE.test(file) && !isToolConfig(file));
  const imported = sources.reachedFrom(sources.files.filter(isTest));
  for (const file of sources.files.filter(mayRun)) {
    const found =
      namedIn(sources.text(file)) ?? (imported.has(file) ? sources.unseenImportIn(file) : undefined);
    if (found !== undefined) return `${site.shown(file)} refers to ${found}`;
  }
  return undefined;
}
