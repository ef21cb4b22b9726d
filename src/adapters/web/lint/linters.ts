import { basename } from "node:path";
import * as z from "zod/mini";
import type { Finding } from "../../../plan/adapter.js";
import { readJson } from "../json.js";
import type { Ran, Site } from "../site.js";
import { Unreadable, type Account } from "../verdict.js";

export const LINTER_NAMES = ["eslint", "oxlint", "biome"] as const;
export type LinterName = (typeof LINTER_NAMES)[number];

export interface Linter {
  readonly configFile: RegExp;
  /** Where no script gives any. */
  readonly defaultArgs: readonly string[];
  /** A script's options that would change files, trust a cache, pass on nothing or redirect the report. */
  readonly droppedFlags: RegExp;
  /** The same for those that take a value. */
  readonly droppedOptions: readonly string[];
  readonly addedArgs: readonly string[];
  read(ran: Ran, site: Site): Account;
}

const position = z.optional(z.nullable(z.number()));

const ESLINT_REPORT = z.array(
  z.object({
    filePath: z.string(),
    messages: z.array(
      z.object({
        ruleId: z.optional(z.nullable(z.string())),
        severity: z.number(),
        message: z.string(),
        line: position,
        column: position,
      }),
    ),
  }),
);

const eslint: Linter = {
  configFile: /^(?:eslint\.config\.[cm]?[jt]s|\.eslintrc(?:\.\w+)?)$/,
  defaultArgs: ["."],
  droppedFlags: /^--(?:fix|fix-dry-run|cache|color|suppress-all|prune-suppressions)(?:=|$)/,
  droppedOptions: [
    "-f",
    "--format",
    "-o",
    "--output-file",
    "--fix-type",
    "--cache-strategy",
    "--suppress-rule",
  ],
  addedArgs: ["--format", "json", "--ignore-pattern", "**/.trellis/**"],
  read({ stdout }, site) {
    // A configuration or a plugin may print before the report does.
    const results = readJson(stdout.trimEnd().split("\n").at(-1) ?? "", ESLINT_REPORT).filter(
      ({ messages: [first] }) => first?.ruleId || !first?.message.startsWith("File ignored"),
    );
    const findings = results.flatMap(({ filePath, messages }) =>
      messages.map(({ ruleId, severity, message, line, column }): Finding => ({
        severity: severity === 2 ? "error" : "warning",
        message,
        rule: ruleId ?? undefined,
        file: site.shown(filePath),
        line: line || undefined,
        column: column || undefined,
      })),
    );
    // ESLint reads only JavaScript unless told, and would then pass a TypeScript project on its own configuration.
    return {
      count: results.filter(({ filePath }) => !eslint.configFile.test(basename(filePath))).length,
      findings,
    };
  },
};

const OXLINT_REPORT = z.object({
  number_of_files: z.number(),
  diagnostics: z.array(
    z.object({
      message: z.string(),
      code: z.optional(z.string()),
      severity: z.string(),
      help: z.optional(z.string()),
      filename: z.optional(z.string()),
      labels: z.optional(z.array(z.object({ span: z.object({ line: position, column: position }) }))),
    }),
  ),
});

const oxlint: Linter = {
  configFile: /^(?:\.oxlintrc\.jsonc?|oxlint\.config\.[cm]?ts)$/,
  defaultArgs: [],
  droppedFlags: /^--(?:fix|fix-suggestions|fix-dangerously|silent)$/,
  droppedOptions: ["-f", "--format"],
  addedArgs: ["--format", "json", "--ignore-pattern", "**/.trellis/**"],
  read({ stdout }, site) {
    const report = readJson(stdout.slice(Math.max(stdout.search(/^\{/m), 0)), OXLINT_REPORT);
    const findings = report.diagnostics.map(
      ({ message, code, severity, help, filename, labels }): Finding => ({
        severity: severity === "error" ? "error" : "warning",
        message,
        rule: code,
        file: filename && site.shown(filename),
        line: labels?.[0]?.span.line ?? undefined,
        column: labels?.[0]?.span.column ?? undefined,
        detail: help,
      }),
    );
    return { count: report.number_of_files, findings };
  },
};

const ANNOTATION =
  /^::(error|warning) title=(.*?),file=(.*?),line=(\d+),endLine=\d+,col=(\d+),endColumn=\d+::(.*)$/gm;

/** Its JSON differs from version to version, and its annotations do not. They give no count, but it fails on no file. */
const biome: Linter = {
  configFile: /^biome\.jsonc?$/,
  defaultArgs: ["lint", "."],
  droppedFlags: /^--(?:write|fix|unsafe|apply|apply-unsafe|no-errors-on-unmatched|staged|changed)$/,
  droppedOptions: ["--reporter", "--reporter-file", "--max-diagnostics", "--since"],
  addedArgs: ["--reporter=github", "--max-diagnostics=1000"],
  read({ stdout, exitCode }, site) {
    const findings = Array.from(
      stdout.matchAll(ANNOTATION),
      ([, kind, rule, file = "", line, column, message = ""]): Finding => ({
        severity: kind === "error" ? "error" : "warning",
        message: message.replace(/%(?:25|0A|0D)/g, decodeURIComponent),
        rule,
        file: site.shown(file),
        line: Number(line),
        column: Number(column),
      }),
    );
    if (exitCode !== 0 && findings.length === 0) throw new Unreadable("it names no finding");
    return { count: 1, findings };
  },
};

export const LINTERS: Readonly<Record<LinterName, Linter>> = { eslint, oxlint, biome };
