/** Finds model calls and tokens in what an agent prints, as JSON lines or as one JSON document. */
import { isRecord, type Value, type ValueRecord } from "../../plan/value.js";
import { parseJson } from "../store/layout.js";
import type { Usage } from "./call-log.js";

const LONGEST_DOCUMENT = 1 << 20;

export class UsageReader {
  private readonly reports: Usage[] = [];
  private document = "";

  read(lines: string): void {
    if (this.document.length < LONGEST_DOCUMENT) this.document += lines;
    for (const line of lines.split("\n"))
      if (line.startsWith("{")) this.reports.push(...usageIn(parseJson(line)));
  }

  total(): Usage | undefined {
    const reports = this.reports.length > 0 ? this.reports : usageIn(parseJson(this.document));
    return reports.length > 0 ? addUp(reports) : undefined;
  }
}

export function addUp(reports: readonly Usage[]): Usage {
  const total = (key: Exclude<keyof Usage, "model">): number | undefined =>
    sum(reports.map((report) => report[key]));
  const models = new Set(reports.flatMap(({ model }) => model ?? []));
  return {
    model: [...models].join(", ") || undefined,
    calls: total("calls"),
    inputTokens: total("inputTokens"),
    outputTokens: total("outputTokens"),
  };
}

/** Claude Code's `result` and Codex's `turn.completed` have `usage`; Gemini CLI has `stats`. */
function usageIn(report: Value | undefined): Usage[] {
  const { usage, stats, model, num_turns: turns, type } = fields(report);
  const byModel = Object.entries(fields(fields(stats)["models"])).filter(([, each]) =>
    isRecord(fields(each)["tokens"]),
  );
  if (byModel.length > 0)
    return byModel.map(([name, each]) => {
      const { api, tokens } = fields(each);
      const { prompt, candidates, thoughts } = fields(tokens);
      return {
        model: name,
        calls: sum([fields(api)["totalRequests"]]),
        inputTokens: sum([prompt]),
        outputTokens: sum([candidates, thoughts]),
      };
    });
  const counts = fields(usage ?? stats);
  if (type === "system" || sum([counts["input_tokens"], counts["output_tokens"]]) === undefined) return [];
  return [
    {
      model: typeof model === "string" ? model : undefined,
      calls: sum([turns]),
      inputTokens: sum([
        counts["input_tokens"],
        counts["cache_creation_input_tokens"],
        counts["cache_read_input_tokens"],
      ]),
      outputTokens: sum([counts["output_tokens"]]),
    },
  ];
}

function fields(value: Value | undefined): ValueRecord {
  return isRecord(value) ? value : {};
}

function sum(values: readonly (Value | undefined)[]): number | undefined {
  const numbers = values.filter((value) => typeof value === "number");
  return numbers.length > 0 ? numbers.reduce((a, b) => a + b) : undefined;
}
