import { devNull } from "node:os";
import { execa } from "execa";
import { toolBroke } from "../outcome.js";

/** Where git runs. An adapter's host is one. */
export interface Place {
  readonly root: string;
  readonly signal?: AbortSignal;
}

interface GitOptions {
  readonly input?: Uint8Array | string;
  /** An index file to use in place of the repository's. */
  readonly index?: string;
}

/** Settings of a user's that would alter an answer, or run a program. */
const SETTINGS = [
  `core.attributesFile=${devNull}`,
  `core.hooksPath=${devNull}`,
  "core.bigFileThreshold=512m",
  "core.fileMode=false",
  "core.fsmonitor=false",
  "core.ignoreStat=false",
  "core.safecrlf=false",
  "core.splitIndex=false",
  "diff.autoRefreshIndex=true",
  "index.sparse=false",
].flatMap((setting) => ["-c", setting]);

export interface Answer {
  readonly exitCode: number | null;
  readonly bytes: Buffer;
  readonly complaint: string;
}

export async function tryGit(
  place: Place,
  args: readonly string[],
  options: GitOptions = {},
): Promise<Answer> {
  const { exitCode, stdout, stderr } = await execa("git", ["--no-replace-objects", ...SETTINGS, ...args], {
    cwd: place.root,
    // A git hook sets the first three for its own repository.
    env: { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: options.index, LC_ALL: "C" },
    input: options.input ?? "",
    cancelSignal: place.signal,
    encoding: "buffer",
    maxBuffer: 2 ** 30,
    stripFinalNewline: false,
    reject: false,
  });
  place.signal?.throwIfAborted();
  return {
    exitCode: exitCode ?? null,
    bytes: Buffer.from(stdout),
    complaint: Buffer.from(stderr).toString(),
  };
}

export async function git(place: Place, args: readonly string[], options?: GitOptions): Promise<Buffer> {
  const { exitCode, bytes, complaint } = await tryGit(place, args, options);
  if (exitCode !== 0) throw toolBroke("git", exitCode, complaint);
  return bytes;
}

/** The line that git prints, or nothing where it finds no answer. */
export async function askGit(place: Place, ...args: string[]): Promise<string | undefined> {
  const { exitCode, bytes } = await tryGit(place, args);
  return exitCode === 0 ? bytes.toString().replace(/\n$/, "") : undefined;
}

/** The fields of output that `-z` asked for. */
export function fieldsOf(bytes: Buffer, encoding: BufferEncoding = "utf8"): string[] {
  return bytes.toString(encoding).split("\0").slice(0, -1);
}
