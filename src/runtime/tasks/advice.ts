/** The last failure, as something that an agent can act on. */
import { stripVTControlCharacters } from "node:util";
import { errorsFirst, type Finding } from "../../plan/adapter.js";
import type { Objections, WorkResult } from "../../plan/journal.js";
import { listItem, shortened } from "../../plan/wording.js";
import { effectiveVerdict, succeeded } from "../interpreter/verdicts.js";
import type { RunRecord } from "../store/run-record.js";

const SHOWN_FINDINGS = 8;
const LONGEST_ADVICE = 1500;

/** What has failed since a task was last finished, and has not passed since. */
export function lastFailure({ records, state }: RunRecord): Objections {
  let failures = new Map<string, WorkResult>();
  for (const record of records) {
    if (record.type === "task.finished" || record.type === "task.tried") failures.clear();
    if (record.type === "task.refused") failures = new Map(Object.entries(record.objections));
    if (record.type === "gate.finished") {
      const { open, summary } = record.result;
      if (open) failures.delete(record.id);
      else failures.set(record.id, { verdict: "fail", summary, findings: [], outputs: {}, durationMs: 0 });
    }
    if (record.type !== "check.finished" && record.type !== "action.finished") continue;
    const { id, result } = record;
    const check = state.index.checks.get(id)?.check;
    if (succeeded(check ? effectiveVerdict(check, result.verdict) : result.verdict)) failures.delete(id);
    else failures.set(id, result);
  }
  return Object.fromEntries(failures);
}

export function adviceOn(objections: Objections): string[] {
  return Object.entries(objections).map(([id, { verdict, summary, findings, output, log }]) => {
    const ordered = errorsFirst(findings);
    const details = [
      ...ordered.slice(0, SHOWN_FINDINGS).map(describeFinding),
      ...(ordered.length > SHOWN_FINDINGS ? [`and ${ordered.length - SHOWN_FINDINGS} more`] : []),
      ...(output === undefined ? [] : [stripVTControlCharacters(output).slice(-LONGEST_ADVICE / 2)]),
    ].join("\n");
    return [
      `\`${id}\` ${verdict === "fail" ? "failed" : "could not run"}: ${summary}.`,
      shortened(details, LONGEST_ADVICE),
      log === undefined ? "" : `The whole output is in ${log}.`,
    ]
      .filter((part) => part !== "")
      .join("\n");
  });
}

export function formatAdvice(objections: Objections): string {
  return adviceOn(objections).map(listItem).join("\n");
}

function describeFinding({ file, line, column, rule, message, detail }: Finding): string {
  const place = [file, line, column].filter((part) => part !== undefined).join(":");
  const named = rule === undefined || message.includes(rule) ? message : `[${rule}] ${message}`;
  return [place && !message.includes(place) ? `${place}: ${named}` : named, detail]
    .filter(Boolean)
    .join("\n");
}
