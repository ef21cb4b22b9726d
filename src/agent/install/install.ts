import { chmodSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { statOf, TrellisError, unlessMissing, writeAtomically } from "../../api/agent-support.js";
import { findEntry, MAIN_FILE, readUserFile, type ProjectOptions } from "../../api/project.js";
import { isRecord, mapValues, own, toRecord, type ValueRecord } from "../../plan/value.js";
import type { Dialect, EventKind } from "../dialect.js";
import { DIALECTS, noSuchAgent } from "../dialects/index.js";
import { JsonText } from "./json-text.js";
import { isOwnCommand, launch, launcherFor, type Installation, type Launcher } from "./launcher.js";
import { mergeHooks } from "./merge.js";

export interface HookChange {
  readonly agent: string;
  /** Absolute. */
  readonly file: string;
  readonly changed: boolean;
}

export interface HookInstall extends HookChange {
  readonly launcher: Launcher;
  /** What the user must still do. */
  readonly steps: readonly string[];
}

/** An agent goes on when a hook times out, and a stop waits for the task's checks. */
const SECONDS: Readonly<Record<EventKind, number>> = { tool: 60, start: 60, prompt: 60, stop: 1800 };
const MAX_LINKS = 40;

/** Registers Trellis in an agent's settings for a project, and keeps all else that is in them. */
export function installHooks(agent: string, options: ProjectOptions & Installation): HookInstall {
  const { dialect, root, name, file, before } = openSettings(agent, options);
  const launcher = launcherFor(root, options);
  const { script } = options;
  // Gemini CLI runs hooks in the project's folder, and would put the variable's value in unquoted.
  const projectVariable = agent === "gemini" ? undefined : dialect.projectVariable;
  const wanted = mapValues(dialect.events, (kind, event) => {
    const args = [...(name === MAIN_FILE ? [] : ["-f", name]), "hook", agent, event];
    // A missing Trellis exits 127, which lets a tool run in most agents and drops a prompt in Gemini CLI.
    const command = `${launch(launcher, args, { script, projectVariable })} || exit ${kind === "tool" ? 2 : 1}`;
    return dialect.settings.entry({ command, event, seconds: SECONDS[kind] });
  });
  const headed = Object.entries(dialect.settings.header ?? {})
    .filter(([key]) => own(toRecord(before.value), key) === undefined)
    .reduce((settings, [key, value]) => settings.append([], value, key), before);
  const after = mergeHooks(headed, wanted, (command) => isOwnCommand(command, agent));
  const steps = [...switchedOff(toRecord(after.value)), ...dialect.settings.steps];
  return { agent, file, changed: save(file, before, after), launcher, steps };
}

export function uninstallHooks(agent: string, options: ProjectOptions): HookChange {
  const { file, before } = openSettings(agent, options);
  const after = mergeHooks(before, {}, (command) => isOwnCommand(command, agent));
  return { agent, file, changed: save(file, before, after) };
}

function openSettings(
  agent: string,
  options: ProjectOptions,
): { dialect: Dialect; root: string; name: string; file: string; before: JsonText } {
  const dialect = own(DIALECTS, agent);
  if (!dialect) throw new TrellisError("invalid", noSuchAgent(agent));
  const { root, name } = findEntry(options);
  if (!statOf(join(root, name))) throw new TrellisError("invalid", `There is no file ${join(root, name)}.`);
  const { file: usual, preferredFile = usual, allowsComments = false } = dialect.settings;
  const shown = statOf(join(root, preferredFile)) ? preferredFile : usual;
  const file = join(root, shown);
  const read = statOf(file) ? readUserFile(file) : { text: "" };
  if ("problem" in read) throw new TrellisError("invalid", `Cannot read ${shown}: ${read.problem}.`);
  const before = new JsonText(read.text.trim() === "" ? "{}\n" : read.text, shown, allowsComments);
  if (!isRecord(before.value)) before.refuseAt([], "the settings must be an object");
  return { dialect, root, name, file, before };
}

function switchedOff(settings: ValueRecord): string[] {
  if (settings["disableAllHooks"] === true)
    return ["Remove `disableAllHooks` from the file: no hook runs with it."];
  const isOff = toRecord(settings["hooksConfig"])["enabled"] === false;
  return isOff ? ["Set `hooksConfig.enabled` to true in the file: no hook runs without it."] : [];
}

function save(file: string, before: JsonText, after: JsonText): boolean {
  if (after.text === before.text) return false;
  const target = followLinks(file);
  const mode = statOf(target)?.mode;
  writeAtomically(target, after.text, mode);
  if (mode !== undefined) chmodSync(target, mode);
  return true;
}

/** Unlike `realpath`, it also follows a link whose target is yet to be made. */
function followLinks(file: string): string {
  let path = file;
  for (let links = 0; links < MAX_LINKS; links++) {
    if (!unlessMissing(() => lstatSync(path))?.isSymbolicLink()) return path;
    path = resolve(realpathSync(dirname(path)), readlinkSync(path));
  }
  throw new TrellisError("invalid", `${file} is a symbolic link that leads back to itself.`);
}
