import { verifyEvidence } from "../../api/evidence.js";
import type { Statement } from "../../runtime/evidence/statement.js";
import { EXIT } from "../exit.js";
import type { GlobalFlags } from "../flags.js";
import { counted, firstOf, localTime, oneLine, out, printJson } from "../print/output.js";
import { statusLine } from "../print/results.js";

interface EvidenceFlags extends GlobalFlags {
  readonly folder: string;
  readonly sources?: string;
  readonly signers?: string;
}

const SHOWN = 20;
const { style } = out;

export async function evidenceVerifyCommand(flags: EvidenceFlags): Promise<number> {
  const { folder, directory: cwd, sources, signers } = flags;
  const verdict = await verifyEvidence(folder, { cwd, sources, signers });
  const { verified, problems, statement, digest = "", signedBy } = verdict;
  if (flags.format === "json") printJson(verdict);
  else if (verified && statement) {
    const signature = signedBy === undefined ? "not checked; --signers does that" : `by ${signedBy}`;
    const facts = {
      ...factsOf(statement, sources !== undefined),
      Statement: [digest],
      Signature: [signature],
    };
    const lines = Object.entries(facts).flatMap(([name, values]) =>
      firstOf(values, SHOWN).map(
        (value, index) => `${style.dim((index === 0 ? name : "").padEnd(10))} ${oneLine(value)}`,
      ),
    );
    out.write(
      [
        ...lines,
        `\n${style.green(style.bold("Verified:"))} these are the files that the gate released.`,
      ].join("\n"),
    );
  } else {
    const lines = problems.map(({ file, message }) => statusLine("failed", file, message, style));
    out.write(
      [...firstOf(lines, SHOWN), `\n${style.red(style.bold("Not verified."))} Do not use these files.`].join(
        "\n",
      ),
    );
  }
  return verified ? EXIT.passed : EXIT.failed;
}

function factsOf({ subject, predicate }: Statement, sawSources: boolean): Record<string, string[]> {
  const { workflow, gate, profile, params, run, time, sources, expectations, checks, approvals } = predicate;
  const tools = checks.flatMap((check) =>
    Object.entries(check.tools).map(([name, version]) => `${name}: ${version}`),
  );
  const inputs = `${counted(sources.length, "source")} and ${counted(expectations.length, "expectation")}`;
  return {
    Gate: [`${gate} of ${workflow}, profile ${profile.name}`],
    Params: Object.entries(params).map(([name, value]) => `${name} = ${JSON.stringify(value)}`),
    Released: [`${localTime(time)}, in run ${run}`],
    Files: subject.map(({ name, digest }) => `${digest.sha256.slice(0, 12)}  ${name}`),
    From: [
      sawSources
        ? `${inputs}, the same as in the checkout`
        : `${inputs}; --sources compares a checkout with them`,
    ],
    Checks: checks.map(({ id, verdict, summary }) => `${verdict}  ${id}${summary && `: ${summary}`}`),
    Tools: [...new Set(tools)],
    Approved: approvals.map(({ id, by }) => `${id} by ${by}`),
  };
}
