import { errorsFirst, type AdapterOutcome, type Finding, type Verdict } from "../plan/adapter.js";
import { counted } from "../plan/counted.js";

/** An outcome before the files that were read are added to it. */
export type Judgement = Omit<AdapterOutcome, "read">;

const MAX_FINDINGS = 100;

export function isError({ severity }: Finding): boolean {
  return severity === "error";
}

/** Errors first and each finding once, so that the cap never hides the cause of a failure. */
function tidy(findings: readonly Finding[]): Finding[] {
  const distinct = new Map(
    findings.map((finding) => [
      [finding.severity, finding.file, finding.line, finding.message].join(),
      finding,
    ]),
  );
  return errorsFirst([...distinct.values()]);
}

/** The worst finding decides. `examined` says what was looked at, as in "3 files". */
export function judge(all: readonly Finding[], compared: number, examined: string): Judgement {
  const findings = tidy(all);
  const errors = findings.filter(isError).length;
  const verdict = errors > 0 ? "fail" : findings.length > 0 ? "warn" : "pass";
  const tally = errors > 0 ? counted(errors, "error") : counted(findings.length, "warning");
  const summary = verdict === "pass" ? examined : `${examined}, ${tally}`;
  return { verdict, summary, findings: findings.slice(0, MAX_FINDINGS), compared, outputs: {} };
}

/** Ends an adapter before it has examined anything. `outcomeOf` turns it into the outcome. */
export class Halt extends Error {
  readonly judgement: Judgement;

  constructor(verdict: Exclude<Verdict, "pass" | "warn">, summary: string, findings: readonly Finding[]) {
    super(summary);
    const shown = tidy(findings).slice(0, MAX_FINDINGS);
    this.judgement = { verdict, summary, findings: shown, compared: 0, outputs: {} };
  }
}

/** `read` gives the files that the work depended on besides the arguments' own, once it has ended. */
export async function outcomeOf(
  work: () => Promise<Judgement>,
  read: () => readonly string[] = () => [],
): Promise<AdapterOutcome> {
  const judgement = await work().catch((error: unknown) => {
    if (error instanceof Halt) return error.judgement;
    throw error;
  });
  return { ...judgement, read: read() };
}

export function invalidCall(message: string): Halt {
  return new Halt("invalid", "the check's arguments are invalid", [{ severity: "error", message }]);
}

export function toolBroke(program: string, exitCode: number | null, output: string): Halt {
  const how = exitCode === null ? "was ended by a signal" : `exited with code ${exitCode}`;
  const message = `${program} ${how} and gave no usable result.`;
  return new Halt("error", `${program} broke`, [
    { severity: "error", message, detail: output.trim().split("\n").slice(-20).join("\n") },
  ]);
}
