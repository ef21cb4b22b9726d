import { resolve } from "node:path";
import * as evidence from "../runtime/evidence/verify.js";
import { asCommandError } from "../runtime/problem.js";
import { startFolder, type ProjectOptions } from "./project.js";

export type EvidenceOptions = evidence.EvidenceOptions & Pick<ProjectOptions, "cwd">;

/** Checks a copy of a gate's folder against the in-toto statement in it. It needs no project. */
export async function verifyEvidence(
  folder: string,
  options: EvidenceOptions = {},
): Promise<evidence.EvidenceVerdict> {
  const from = (path: string): string => resolve(startFolder(options), path);
  const [sources, signers] = [options.sources, options.signers].map((path) =>
    path === undefined ? path : from(path),
  );
  return evidence
    .verifyEvidence(from(folder), { sources, signers })
    .catch(asCommandError("The signature cannot be checked"));
}
