import { type AdapterHost, type AdapterOutcome, errorsFirst } from "../../plan/adapter.js";
import { counted } from "../../plan/counted.js";
import { toWords, type ValueRecord } from "../../plan/value.js";
import { MAX_FILE_BYTES, namingCell } from "../../waveform/index.js";
import { Halt, invalidCall, judge, type Judgement, outcomeOf } from "../outcome.js";
import { readUpTo } from "../scenario-files.js";
import { claimsIn } from "./claims.js";
import { Coverage } from "./coverage.js";
import { type Entry, readRequirements } from "./table.js";

export function checkRequirements(args: ValueRecord, { root }: AdapterHost): Promise<AdapterOutcome> {
  return outcomeOf(async (): Promise<Judgement> => {
    const [file] = toWords(args["table"] ?? null);
    if (file === undefined)
      throw invalidCall(`There is no "table" of requirements, so nothing would be checked.`);
    const entries = await loadTable(root, file);
    try {
      const coverage = new Coverage(file, entries, await claimsIn(args, root));
      const findings = coverage.findings();
      return {
        ...judge(findings, entries.length, counted(entries.length, "requirement")),
        // Past the usual cap too: each requirement that is uncovered has its finding.
        findings: errorsFirst(findings),
        requirements: coverage.requirements(),
      };
    } catch (error) {
      if (!(error instanceof Halt)) throw error;
      return { ...error.judgement, requirements: new Coverage(file, entries, []).requirements() };
    }
  });
}

async function loadTable(root: string, file: string): Promise<Entry[]> {
  const read = await readRequirements(file, await readUpTo(MAX_FILE_BYTES, root, file));
  if (read.ok && read.value.length > 0) return read.value;
  const problem = read.ok
    ? { message: "The table has no requirements, so it checks nothing." }
    : namingCell(file, read.problem);
  throw new Halt("invalid", "the requirements table is invalid", [
    { severity: "error", rule: "invalid-requirements", file, ...problem },
  ]);
}
