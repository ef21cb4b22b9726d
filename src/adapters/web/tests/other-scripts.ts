import { posix } from "node:path";
import picomatch from "picomatch";
import { isNamedAsTest, isTestConfig } from "../../change/ts/kinds.js";
import { commandsOf, toolCalledBy, type ScriptCommand } from "../scripts.js";
import type { Site } from "../site.js";
import { runnerOf } from "./runners.js";
import type { Sources } from "./sources.js";

const UNCOUNTED_RUNNERS = ["ava", "tap", "uvu", "jasmine", "karma", "wdio", "bun", "deno", "node", "tsx"];
const LEAVES_OUT = /^--(?:exclude|ignore|\w*IgnorePatterns)/;

/** Whether a command besides the runners of the scripts that `ran` selects a file. It is read, and never started. */
export function isRunByOtherScript(
  file: string,
  ran: readonly string[],
  sources: Sources,
  site: Site,
): boolean {
  const scripts = site.scripts();
  const counted = ran.flatMap((name) => commandsOf(name, scripts).at(-1) ?? []);
  // What the counted runners were given did not lead to the file.
  const spent = new Set(counted.flatMap(argumentsOf));
  const isCounted = ({ words }: ScriptCommand): boolean =>
    counted.some((each) => each.words.join() === words.join());
  const isOtherRunner = (command: ScriptCommand): boolean =>
    runnerOf(command) !== undefined &&
    counted.every((each) => runnerOf(each)?.runner !== runnerOf(command)?.runner);

  return Object.keys(scripts).some((name) =>
    commandsOf(name, scripts).some((command) => {
      if (isCounted(command)) return false;
      const args = argumentsOf(command);
      const words = args.filter((word, at) => !spent.has(word) && !LEAVES_OUT.test(args[at - 1] ?? ""));
      const configs = args.some((word) => /^--(?:project|selectProjects)$/.test(word))
        ? sources.files.filter(isTestConfig)
        : words.filter((word) => /config|rc\b|\.json$/.test(word));
      if (words.some((word) => selects(word, file))) return true;
      if (configs.some((config) => patternsIn(sources.text(config)).some((each) => selects(each, file))))
        return true;
      // With no filter, a script such as `test:watch` finds only what the counted one found.
      const isWhole = runnerOf(command) !== undefined && args.every((word) => /^-|^run$/.test(word));
      return isWhole && isNamedAsTest(file) && (name === "test" || isOtherRunner(command));
    }),
  );
}

function argumentsOf(command: ScriptCommand): string[] {
  const args = runnerOf(command)?.given ?? toolCalledBy(command, UNCOUNTED_RUNNERS)?.args ?? [];
  return args.flatMap((word) => (word.startsWith("--") ? word.split("=") : word));
}

/** The globs, folders and regular expressions of a configuration, less those that leave files out. */
function patternsIn(config: string): string[] {
  const kept = config.replace(/(?:exclude|ignore)\w*["']?\s*:\s*\[[^\]]*\]/gi, "");
  return Array.from(kept.matchAll(/["']([^"'\n]*[*$/][^"'\n]*)["']/g), ([, text = ""]) => text);
}

/** Runners take a glob, a part of the path, or a regular expression. */
function selects(word: string, file: string): boolean {
  const pattern = posix.normalize(word.replace("<rootDir>", "."));
  if (/^[-!]|^(?:run|watch)$/.test(pattern) || pattern.length < 3) return false;
  if (file.includes(pattern) || picomatch.isMatch(file, `**/${pattern}`)) return true;
  try {
    return word.endsWith("$") && new RegExp(word.replaceAll("\\\\", "\\")).test(file);
  } catch {
    return false;
  }
}
