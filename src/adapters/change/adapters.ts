import type { Adapter, AdapterHost, AdapterSignature } from "../../plan/adapter.js";
import type { ValueRecord } from "../../plan/value.js";
import { outcomeOf, type Judgement } from "../outcome.js";
import { tool } from "../signatures.js";
import {
  diffCommits,
  diffDocs,
  diffSize,
  planFiles,
  tsCompletion,
  tsExportsTested,
  tsImpact,
  tsSignatures,
} from "./signatures.js";

type Check = (args: ValueRecord, host: AdapterHost) => Promise<Judgement>;

export const gitTool = tool("git", "--version");

function running(load: () => Promise<Check>): Adapter["run"] {
  return (args, host) => outcomeOf(async () => (await load())(args, host));
}

function ofChange(
  signature: AdapterSignature,
  load: () => Promise<Check>,
  { withHead = false } = {},
): Adapter {
  return {
    signature,
    tools: [gitTool],
    factsOf: async (args, root) => (await import("./base.js")).baseFacts(args, root, { withHead }),
    run: running(load),
  };
}

export const changeAdapters: readonly Adapter[] = [
  ofChange(tsSignatures, async () => (await import("./ts/checks.js")).checkSignatures),
  ofChange(tsExportsTested, async () => (await import("./ts/checks.js")).checkExportsTested),
  ofChange(tsCompletion, async () => (await import("./ts/checks.js")).checkCompletion),
  ofChange(tsImpact, async () => (await import("./ts/checks.js")).reportImpact),
  ofChange(diffSize, async () => (await import("./diff.js")).checkSize),
  ofChange(diffDocs, async () => (await import("./diff.js")).checkDocs),
  ofChange(diffCommits, async () => (await import("./diff.js")).checkCommits, { withHead: true }),
  {
    signature: planFiles,
    tools: [],
    run: running(async () => (await import("./plan/check.js")).checkPlan),
  },
];
