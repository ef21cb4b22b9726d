/** Signatures by `ssh-keygen -Y`, with the keys and the files that git uses for commits. */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { DEFAULT_SIGNERS } from "../../plan/plan.js";
import { statOf } from "../files/walk.js";
import { WorkProblem } from "../problem.js";
import { git, runUtility, type Answer } from "../process/utility.js";

/** A signature for one purpose is worth nothing for another, nor is one of a commit. */
export type Namespace = "trellis" | "trellis-evidence";

export interface Signed {
  readonly namespace: Namespace;
  readonly message: string | Uint8Array;
  readonly signature: string;
}

export interface Signers {
  /** The allowed signers file, absolute. */
  readonly allowed: string;
  readonly revoked?: string;
}

export interface Signer {
  readonly name: string;
  /** The key's fingerprint. */
  readonly key: string;
}

/** The workflow's own setting comes first, then a file in the project, then git's setting. */
export async function findSigners(root: string, setting: string | undefined): Promise<Signers> {
  const own = setting ?? (statOf(join(root, DEFAULT_SIGNERS)) ? DEFAULT_SIGNERS : undefined);
  const allowed = own === undefined ? await gitFile(root, "gpg.ssh.allowedSignersFile") : resolve(root, own);
  if (allowed === undefined) {
    throw new WorkProblem(
      "invalid",
      `its approvals are signed, and no file says whose keys count. List them in \`${DEFAULT_SIGNERS}\`, one \`NAME PUBLIC-KEY\` a line`,
    );
  }
  const revoked = await gitFile(root, "gpg.ssh.revocationFile");
  // ssh-keygen would refuse every signature, and not say why.
  const missing = [allowed, revoked].find((file) => file !== undefined && !statOf(file)?.isFile());
  if (missing !== undefined)
    throw new WorkProblem("invalid", `the file of signers' keys ${missing} is missing`);
  return { allowed, revoked };
}

/** `key` is a private key's file, or a public key whose other half is in the agent. The default is git's. */
export async function sign(
  root: string,
  namespace: Namespace,
  message: string,
  key: string | undefined,
): Promise<string> {
  const chosen = key ?? (await gitSetting(root, "user.signingKey"));
  if (chosen === undefined)
    throw new WorkProblem(
      "invalid",
      "it takes a signature. Name your SSH key with --key, or in git's `user.signingKey`",
    );
  const signWith = (file: string): Promise<Answer> =>
    keygen(root, ["sign", "-n", namespace, "-f", file], message);
  const literal = /^(?:key::|(?=ssh-\S+ ))(.*)$/.exec(chosen)?.[1];
  const { stdout, problem } =
    literal === undefined
      ? await signWith(key ?? (await fromRepository(root, chosen)))
      : await asFile(literal, signWith);
  if (problem !== undefined) throw new WorkProblem("invalid", `it could not be signed: ${problem}`);
  return `${stdout}\n`;
}

/** The first of `names`, or with none of all allowed signers, whose key made the signature. */
export function findSigner(
  { namespace, message, signature }: Signed,
  { allowed, revoked }: Signers,
  names?: readonly string[],
): Promise<Signer | undefined> {
  return asFile(signature, async (file) => {
    const common = ["-f", allowed, "-s", file];
    const listed = names ?? (await keygen("/", ["find-principals", ...common])).stdout.split("\n");
    for (const name of listed.filter((each) => each !== "")) {
      const args = ["verify", "-n", namespace, "-I", name, ...common, ...(revoked ? ["-r", revoked] : [])];
      const { stdout, problem } = await keygen("/", args, message);
      const key = /^Good .* key (\S+)$/m.exec(stdout)?.[1];
      if (problem === undefined && key !== undefined) return { name, key };
    }
    return undefined;
  });
}

async function keygen(cwd: string, args: readonly string[], input?: string | Uint8Array): Promise<Answer> {
  const answer = await runUtility("ssh-keygen", ["-Y", ...args], { cwd, input });
  if (answer.isMissing) throw new WorkProblem("error", `${answer.problem}. It comes with OpenSSH's client`);
  return answer;
}

async function asFile<T>(text: string, use: (file: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "trellis-"));
  try {
    writeFileSync(join(folder, "file"), text, { mode: 0o600 });
    return await use(join(folder, "file"));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function gitSetting(root: string, name: string): Promise<string | undefined> {
  return (await git(["config", "--type=path", "--get", name], { cwd: root })).stdout || undefined;
}

async function gitFile(root: string, name: string): Promise<string | undefined> {
  const path = await gitSetting(root, name);
  return path === undefined ? undefined : fromRepository(root, path);
}

/** Git reads a relative path from the top of its work tree. */
async function fromRepository(root: string, path: string): Promise<string> {
  return resolve((await git(["rev-parse", "--show-toplevel"], { cwd: root })).stdout || root, path);
}
