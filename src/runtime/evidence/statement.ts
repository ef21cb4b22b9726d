/** The in-toto statement that a release holds, as text. */
import type { Verdict } from "../../plan/adapter.js";
import type { Digest } from "../../plan/journal.js";
import type { Plan } from "../../plan/plan.js";
import { digestOf } from "../files/digest.js";
import { parseJson } from "../store/layout.js";

export const STATEMENT_FILE = "trellis-evidence.intoto.json";
export const SIGNATURE_FILE = `${STATEMENT_FILE}.sig`;
export const EVIDENCE_FORMAT = 1;

const STATEMENT_TYPE = "https://in-toto.io/Statement/v1";
const PREDICATE_TYPE = "urn:trellis-gates:release:v1";

/** In-toto's resource descriptor. */
export interface Resource {
  readonly name: string;
  readonly digest: { readonly sha256: Digest };
}

/** What a gate says of the files that it released. */
export interface Claims extends Pick<Plan, "workflow" | "profile" | "params"> {
  readonly format: number;
  readonly gate: string;
  readonly plan: Resource["digest"];
  readonly trellis: string;
  readonly sources: readonly Resource[];
  readonly expectations: readonly Resource[];
  readonly checks: readonly {
    readonly id: string;
    readonly verdict: Verdict;
    readonly summary: string;
    readonly tools: Readonly<Record<string, string>>;
  }[];
  readonly approvals: readonly {
    readonly id: string;
    readonly by: string;
    readonly at?: string;
    readonly key?: string;
  }[];
  /** The first run that released this, and when. */
  readonly run: string;
  readonly time: string;
}

export interface Statement {
  readonly subject: readonly Resource[];
  readonly predicate: Claims;
}

/** The seal is a digest of all the rest, so that a change to the statement itself shows. It is no signature. */
export function writeStatement({ subject, predicate }: Statement): string {
  const bare = {
    _type: STATEMENT_TYPE,
    subject,
    predicateType: PREDICATE_TYPE,
    predicate: { ...predicate, seal: undefined },
  };
  return `${JSON.stringify({ ...bare, predicate: { ...bare.predicate, seal: digestOf(bare) } }, null, 2)}\n`;
}

/** Gives `undefined` unless every byte is as `writeStatement` left it. */
export function readStatement(content: Buffer): Statement | undefined {
  const statement = parseJson<Statement | null>(content.toString());
  return statement && content.equals(Buffer.from(writeStatement(statement))) ? statement : undefined;
}
