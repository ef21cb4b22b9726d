/** Programs that Trellis itself needs now and then. They are no part of any check. */

export interface UtilityOptions {
  readonly cwd: string;
  readonly input?: string | Uint8Array;
  readonly env?: Readonly<Record<string, string | undefined>>;
}

export interface Answer {
  readonly stdout: string;
  /** Set if it failed: what it said, or that it is missing. */
  readonly problem?: string;
  readonly isMissing: boolean;
}

export async function runUtility(
  program: string,
  args: readonly string[],
  { cwd, input = "", env }: UtilityOptions,
): Promise<Answer> {
  const { execa } = await import("execa");
  const { failed, stdout, stderr, code } = await execa(program, args, { cwd, env, input, reject: false });
  const isMissing = code === "ENOENT";
  const problem = isMissing
    ? `\`${program}\` is not installed`
    : stderr.trim().replace(/\s*\n\s*/g, " ") || `\`${program}\` failed`;
  return { stdout, isMissing, problem: failed ? problem : undefined };
}

/** A git hook sets these for its own repository, and relative to its own folder. */
export const OUTSIDE_GIT_HOOKS = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };

export function git(args: readonly string[], options: UtilityOptions): Promise<Answer> {
  return runUtility("git", args, { ...options, env: { ...OUTSIDE_GIT_HOOKS, ...options.env } });
}
