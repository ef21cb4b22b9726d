import { readdirSync, readFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import type { Digest } from "../../plan/journal.js";
import { findSigner } from "../approvals/ssh.js";
import { digestOfFile, digestOfText } from "../files/digest.js";
import { statOf } from "../files/walk.js";
import { TrellisError } from "../problem.js";
import { readText } from "../store/layout.js";
import {
  EVIDENCE_FORMAT,
  readStatement,
  SIGNATURE_FILE,
  STATEMENT_FILE,
  type Resource,
  type Statement,
} from "./statement.js";

export interface EvidenceOptions {
  /** A checkout, whose sources and expectations must be those that passed. */
  readonly sources?: string;
  /** An allowed signers file, one of whose keys must have signed the statement. */
  readonly signers?: string;
}

export interface EvidenceVerdict {
  readonly verified: boolean;
  readonly problems: readonly { readonly file: string; readonly message: string }[];
  /** Missing, like `digest`, where there is no whole statement. */
  readonly statement?: Statement;
  readonly digest?: Digest;
  readonly signedBy?: string;
}

type Problem = EvidenceVerdict["problems"][number];

const MAX_STATEMENT_BYTES = 200_000_000;
/** What file managers leave in any folder that they show. */
const LITTER = /(?:^|\/)(?:\.DS_Store|\._[^/]*|Thumbs\.db|desktop\.ini)$/;

/** Checks a copy of a gate's folder against the statement in it. It needs no project. */
export async function verifyEvidence(
  folder: string,
  { sources, signers }: EvidenceOptions,
): Promise<EvidenceVerdict> {
  for (const path of [folder, sources])
    if (path !== undefined && !statOf(path)?.isDirectory())
      throw new TrellisError("invalid", `There is no folder ${path}.`);
  if (signers !== undefined && !statOf(signers)?.isFile())
    throw new TrellisError("invalid", `There is no file ${signers}.`);
  const refuse = (message: string): EvidenceVerdict => ({
    verified: false,
    problems: [{ file: STATEMENT_FILE, message }],
  });
  const stats = statOf(join(folder, STATEMENT_FILE));
  if (!stats?.isFile())
    return refuse("it is missing. Name a copy of a gate's own folder, .trellis/release/WORKFLOW/GATE");
  if (stats.size > MAX_STATEMENT_BYTES) return refuse(`it is larger than ${MAX_STATEMENT_BYTES / 1e6} MB`);
  const content = readFileSync(join(folder, STATEMENT_FILE));
  const statement = readStatement(content);
  if (!statement)
    return refuse(
      `it was changed${content.includes("\r\n") ? ", perhaps by a copy that converts line endings" : ""}`,
    );
  const { subject, predicate } = statement;
  if (predicate.format !== EVIDENCE_FORMAT)
    throw new TrellisError("broken", "A newer Trellis wrote this evidence. Upgrade Trellis.");
  if (subject.length === 0) return refuse("it names no file");
  const problems = [...differences(folder, subject, "released"), ...strangers(folder, subject)];
  // A file outside the project, such as a tool's own library, is not part of a checkout.
  const checked = [...predicate.sources, ...predicate.expectations].filter(
    ({ name }) => !name.startsWith("/"),
  );
  if (sources !== undefined) problems.push(...differences(sources, checked, "checked"));
  const signedBy = signers === undefined ? undefined : await signerOf(folder, content, signers);
  if (signers !== undefined && signedBy === undefined)
    problems.push({
      file: SIGNATURE_FILE,
      message: `it is missing, or no key in ${signers} made it for this statement`,
    });
  return { verified: problems.length === 0, problems, statement, digest: digestOfText(content), signedBy };
}

function differences(folder: string, resources: readonly Resource[], what: string): Problem[] {
  return resources.flatMap(({ name: file, digest }) => {
    const path = join(folder, file);
    if (!statOf(path)?.isFile()) return { file, message: `it was ${what}, and is missing` };
    return digestOfFile(path) === digest.sha256
      ? []
      : { file, message: `it is not the file that was ${what}` };
  });
}

/** A file that nobody checked could be taken for the release. */
function strangers(folder: string, subject: readonly Resource[]): Problem[] {
  const known = new Set([STATEMENT_FILE, SIGNATURE_FILE, ...subject.map(({ name }) => name.normalize())]);
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .filter((file) => !known.has(file.normalize()) && !LITTER.test(file))
    .map((file) => ({ file, message: "it is no part of the release" }));
}

async function signerOf(folder: string, message: Buffer, signers: string): Promise<string | undefined> {
  const signature = readText(join(folder, SIGNATURE_FILE));
  if (signature === undefined) return undefined;
  return (
    await findSigner({ namespace: "trellis-evidence", message, signature }, { allowed: resolve(signers) })
  )?.name;
}
