import { builtinAdapters } from "../../src/adapters/index.js";
import { stdlibNames, stdlibText } from "../../src/api/installation.js";
import { ATTRIBUTES, BLOCKS, type BlockSpec } from "../../src/compiler/blocks.js";
import { CATALOGUE } from "../../src/compiler/diagnostics/catalogue.js";
import { Reporter } from "../../src/compiler/diagnostics/reporter.js";
import { SourceFile } from "../../src/compiler/source.js";
import { parse } from "../../src/compiler/syntax/parser.js";
import { formatDuration } from "../../src/plan/duration.js";
import type { Adapter } from "../../src/plan/adapter.js";
import { typeName } from "../../src/plan/type.js";

const code = (text: string) => `\`${text}\``;
const codes = (names: readonly string[]) => names.map(code).join(", ");

function table(header: string[], rows: string[][]): string {
  return [header, header.map(() => "---"), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`)
    .join("\n");
}

function blocks(): string {
  const rows = Object.entries<BlockSpec>(BLOCKS).map(
    ([kind, { doc, holds, attributes, target, loops, mayBeMandatory }]) => [
      code(
        `${mayBeMandatory ? "[mandatory] " : ""}${kind} name${target ? `: ${target}` : ""}${loops ? " [for …]" : ""}`,
      ),
      doc,
      codes(holds),
      codes(attributes.filter((name) => name !== "options")),
    ],
  );
  return table(["Block", "Meaning", "Holds", "Attributes"], rows);
}

function attributes(): string {
  const rows = Object.entries(ATTRIBUTES).map(([name, spec]) => [
    code(name),
    typeof spec.type === "string" ? spec.type : code(typeName(spec.type)),
    "runtime" in spec ? "yes" : "",
    spec.doc,
  ]);
  return table(["Attribute", "Type", "May read outputs", "Meaning"], rows);
}

function stdlibWorkflow(workflowName: string): string[] {
  const file = new SourceFile(workflowName, stdlibText(workflowName));
  const [workflow] = parse(file, new Reporter()).body.members.filter((member) => member.kind === "block");
  const rows = workflow!.body.members
    .filter((member) => member.kind === "param")
    .map(({ name, doc = "" }) => {
      const [declaration] = /^(?:[^{\n]*<\{\n[^]*?\}>)?.*/.exec(
        stdlibText(workflowName).slice(name.span.start),
      )!;
      return [
        code(
          declaration
            .replace(/\{\n\s*/g, "{ ")
            .replace(/\n\s*\}/g, " }")
            .replace(/\n\s*/g, ", "),
        ),
        doc,
      ];
    });
  return [
    `### std.${workflowName}`,
    workflow!.doc ?? "",
    ...(rows.length > 0 ? [table(["Param", "Meaning"], rows)] : []),
  ];
}

function adapter({ signature, tools, ...rest }: Adapter): string[] {
  const firstWith = (name: string) =>
    builtinAdapters.find((other) => other.signature.args[name] === signature.args[name])!.signature.name;
  const names = Object.keys(signature.args);
  const earlier = [...new Set(names.map(firstWith))].filter((first) => first !== signature.name);
  const rows = [
    ...earlier.map((first) => [
      codes(names.filter((name) => firstWith(name) === first)),
      `As for ${code(first)}.`,
    ]),
    ...Object.entries(signature.args)
      .filter(([name]) => firstWith(name) === signature.name)
      .map(([name, { type, default: fallback, doc }]) => [
        code(
          `${name}: ${typeName(type)}${fallback === undefined ? "" : ` = ${JSON.stringify(fallback).replace("null", "none")}`}`,
        ),
        doc,
      ]),
    ...Object.entries(signature.outputs).map(([name, { type, doc }]) => [
      `→ ${code(`${name}: ${typeName(type)}`)}`,
      doc,
    ]),
  ];
  const fixed = tools.length > 0 ? [codes(tools.map(({ program }) => program))] : [];
  const needs =
    [...fixed, ...("toolsFor" in rest ? ["what its arguments call for"] : [])].join(" and ") ||
    "no other program";
  const floor = signature.riskFloor ? ` Its risk is at least ${signature.riskFloor}.` : "";
  const facts = `It needs ${needs}, and times out after ${formatDuration(signature.timeoutMs!)}.${floor}`;
  return [
    `### ${signature.name}`,
    `${signature.doc} ${facts}`,
    table(["Argument, or → output", "Meaning"], rows),
  ];
}

export function referencePage(): string {
  const diagnostics = Object.entries(CATALOGUE).map(([name, { severity, summary }]) => [
    code(name),
    severity,
    summary,
  ]);
  const parts = [
    "# Reference",
    "`npm run generate` writes this page from the compiler's own tables.",
    "## Blocks",
    blocks(),
    "## Attributes",
    attributes(),
    "## Standard workflows",
    ...stdlibNames().flatMap(stdlibWorkflow),
    "## Adapters",
    ...builtinAdapters.flatMap(adapter),
    "## Diagnostics",
    table(["Code", "Severity", "Meaning"], diagnostics),
  ];
  return `${parts.join("\n\n")}\n`;
}
