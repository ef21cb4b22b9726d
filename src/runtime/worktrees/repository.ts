import { mkdirSync, realpathSync } from "node:fs";
import { relative } from "node:path";
import { setTimeout } from "node:timers/promises";
import { TrellisError } from "../problem.js";
import { git } from "../process/utility.js";
import { Locked, withLock } from "../store/lock.js";
import { placeAround, type Place } from "./place.js";

const TURN_POLL_MS = 20;

export interface Whereabouts {
  /** The top of the main work tree. */
  readonly top: string;
  /** The folder that was asked about, from the top of its own tree. */
  readonly project: string;
  /** Set if that is a tree which Trellis made. */
  readonly inside?: Place;
}

export async function locate(folder: string): Promise<Whereabouts> {
  const { stdout: top, problem, isMissing } = await git(["rev-parse", "--show-toplevel"], { cwd: folder });
  if (isMissing) throw new TrellisError("broken", "Work trees need git, which is not installed.");
  if (problem !== undefined)
    throw new TrellisError(
      "invalid",
      `Work trees need a git repository, and git finds none at ${folder}: ${problem}`,
    );
  const around = placeAround(top);
  const inside = around?.tree === top ? around : undefined;
  return { top: inside?.top ?? top, project: relative(top, realpathSync.native(folder)), inside };
}

export async function gitOutput(cwd: string, args: readonly string[], input?: string): Promise<string> {
  // A look at a tree must not take its index from someone at work there.
  const { stdout, problem } = await git(args, { cwd, input, env: { GIT_OPTIONAL_LOCKS: "0" } });
  if (problem !== undefined)
    throw new TrellisError("broken", `\`git ${args[0]}\` failed in ${cwd}: ${problem}`);
  return stdout;
}

/** For a question whose answer may be "there is none". */
export async function gitAnswer(cwd: string, args: readonly string[]): Promise<string | undefined> {
  const { stdout, problem } = await git(args, { cwd });
  return problem === undefined ? stdout : undefined;
}

export function objectNamed(cwd: string, name: string): Promise<string | undefined> {
  return gitAnswer(cwd, ["rev-parse", "--verify", "--quiet", name]);
}

export function branchTip({ top, branch }: Place): Promise<string | undefined> {
  return objectNamed(top, `refs/heads/${branch}`);
}

/** Waits for a folder's lock, where a second command on a project would give up. */
export async function inTurn<T>(folder: string, work: () => Promise<T>): Promise<T> {
  for (let began = false; ; await setTimeout(TURN_POLL_MS)) {
    mkdirSync(folder, { recursive: true });
    try {
      return await withLock(folder, () => ((began = true), work()));
    } catch (error) {
      if (began || !(error instanceof Locked)) throw error;
    }
  }
}
