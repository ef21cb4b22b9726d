import type { AdapterOutcome } from "../../src/plan/adapter.js";
import type { ValueRecord } from "../../src/plan/value.js";
import { type Files, Project } from "../adapters/project.js";

/** A project with what is needed to adopt the scenarios that a check saves. */
export class Strict extends Project {
  constructor(
    private readonly own: Files,
    private readonly common: ValueRecord = {},
  ) {
    super(own);
  }

  check(adapter: string, args: ValueRecord = {}): Promise<AdapterOutcome> {
    const plc = "main.st" in this.own ? { top: "main", sources: ["main.st"] } : undefined;
    return this.run(adapter, { ...plc, ...this.common, ...args });
  }

  get scenarios(): string[] {
    return Object.keys(this.own).filter((file) => /\.(csv|json5)$/.test(file));
  }
}

export function saved({ findings }: AdapterOutcome): string[] {
  return [...new Set(findings.flatMap(({ attachments = [] }) => attachments))];
}

/** Each surviving fault, after its line. */
export function survivors({ findings }: AdapterOutcome): string[] {
  return findings
    .filter(({ rule }) => rule === "surviving-fault")
    .flatMap(({ line, message, detail }) =>
      (detail?.split("\n") ?? [message.replace(/^.*?: /, "")]).map(
        (text) => `${line} ${text.replace(/ \(suggested-\d+\.csv\)$/, "")}`,
      ),
    );
}

export function rules({ findings }: AdapterOutcome): string[] {
  return findings.map(({ severity, rule }) => `${severity} ${rule}`);
}
