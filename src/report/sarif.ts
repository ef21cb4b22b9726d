/** SARIF 2.1.0, in the form that GitHub code scanning takes. */
import { visible } from "./markup.js";
import type { Report, RunFacts } from "./model.js";
import { isPosition, repositoryPath, type Result, resultsIn } from "./results.js";
import { hasEnded, placeOf } from "./words.js";

/** GitHub refuses a run with more. */
const MAX_RESULTS = 25_000;

export function renderSarif(report: Report): string {
  const { run, status } = report;
  const results = resultsIn(report).slice(0, MAX_RESULTS);
  const rules = [...new Map(results.map(({ rule, description }) => [rule, description]))];
  const driver = {
    name: "Trellis",
    version: run.trellis,
    rules: rules.map(([id, description]) => {
      const text = visible(description);
      return { id, shortDescription: { text }, fullDescription: { text }, help: { text } };
    }),
  };
  const log = {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver },
        automationDetails: { id: `trellis/${run.workflow}/${run.id}` },
        invocations: [
          {
            executionSuccessful: hasEnded(status) && status !== "error",
            startTimeUtc: run.started,
            toolExecutionNotifications: report.caveats.map((text) => ({
              level: "note",
              message: messageOf(text),
            })),
          },
        ],
        results: results.map((result) => sarifResult(result, run)),
        properties: { status, profile: run.profile, outOfDate: report.changedSince.length > 0 },
      },
    ],
  };
  return `${JSON.stringify(log, null, 2)}\n`;
}

/** What has no place in the repository stands at the workflow's file. */
function sarifResult(result: Result, { folder, source }: RunFacts): object {
  const { rule, level, message, check, file, line, column } = result;
  const uri = file === undefined ? undefined : uriOf(folder, file);
  const region =
    uri !== undefined && isPosition(line)
      ? { startLine: line, ...(isPosition(column) && { startColumn: column }) }
      : { startLine: 1 };
  return {
    ruleId: rule,
    level,
    message: messageOf(file !== undefined && uri === undefined ? `${placeOf(result)}: ${message}` : message),
    locations: [{ physicalLocation: { artifactLocation: { uri: uri ?? uriOf(folder, source) }, region } }],
    properties: check === undefined ? undefined : { check },
  };
}

function uriOf(folder: string, file: string): string | undefined {
  return repositoryPath(folder, file)
    ?.replace(/\p{Cs}/gu, "\ufffd")
    .split("/")
    .map(encodeURIComponent)
    .join("/");
}

/** In a message, braces stand for arguments, and `[text](target)` is a link. */
function messageOf(message: string): { text: string } {
  const text = visible(message || "(no message)").replace(/[{}]/g, "$&$&");
  return { text: text.includes("](") ? text.replace(/[\\[\]]/g, "\\$&") : text };
}
