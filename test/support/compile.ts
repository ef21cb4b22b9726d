import { posix } from "node:path";
import { builtinAdapters } from "../../src/adapters/index.js";
import { stdlibNames, stdlibText } from "../../src/api/installation.js";
import type { CompilerHost } from "../../src/compiler/check/program.js";
import { checkSource, compile, type Selection } from "../../src/compiler/compile.js";
import { diagnosticData } from "../../src/compiler/diagnostics/diagnostic.js";
import { SourceFile } from "../../src/compiler/source.js";
import type { AdapterSignature } from "../../src/plan/adapter.js";
import type { Phase, Plan } from "../../src/plan/plan.js";
import { covers } from "../../src/runtime/files/globs.js";

/** An action adapter that takes no arguments. */
const programmer: AdapterSignature = {
  name: "board.program",
  kind: "action",
  doc: "",
  args: {},
  outputs: {},
  riskFloor: "L3",
};

export const signatures = [...builtinAdapters.map(({ signature }) => signature), programmer];

export function hostWith(files: Record<string, string> = {}): CompilerHost {
  return {
    resolve: (written, importer) => posix.join(posix.dirname(importer), written),
    read: (path) => (path in files ? { text: files[path]! } : { problem: "there is no such file" }),
    match: (glob, importer) =>
      Object.keys(files).filter((path) => covers(posix.join(posix.dirname(importer), glob), path)),
    stdlibNames,
    stdlibText,
    adapters: signatures,
  };
}

export function diagnose(text: string, files: Record<string, string> = {}) {
  const matches = (pattern: string) => !pattern.includes("nowhere");
  return checkSource(new SourceFile("main.trellis", text), hostWith(files), matches).map(diagnosticData);
}

export function compileText(text: string, selection: Selection = {}, files: Record<string, string> = {}) {
  return compile(new SourceFile("main.trellis", text), hostWith(files), selection);
}

export function planOf(text: string, selection: Selection = {}, files: Record<string, string> = {}): Plan {
  const { plan, diagnostics, selectionProblem } = compileText(text, selection, files);
  if (!plan) throw new Error(selectionProblem ?? diagnostics.map(({ message }) => message).join("\n"));
  return plan;
}

export function checkIds(plan: Plan): string[] {
  return plan.steps.flatMap((step) => (step as Phase).checks?.map(({ id }) => id) ?? []);
}

export function workflow(...members: string[]): string {
  return `workflow w {\n${members.map((member) => `  ${member}\n`).join("")}}\n`;
}

export const PASSES = 'check c { run = "true" }';
export const L2 = 'risk = L2, impact = ["Changes the board"]';
