/** Vendor models. A simulator gets those that the design uses; other tools get only their ports. */
import { readFileSync } from "node:fs";
import path from "node:path";
import { toolBroke } from "../outcome.js";
import type { Design } from "./design.js";
import { runTool } from "./run-tool.js";
import type { Stage, StagedFile } from "./stage.js";
import { isVhdlFile } from "./file-kinds.js";
import { reachable, verilogModules } from "./units.js";
import { applyEdits, blank, withoutComments, withoutStrings } from "./verilog-text.js";

export interface Libraries {
  /** Copies that define no module, such as macros, and so go before the sources. */
  readonly headers: readonly string[];
  /** Copies that hold the models in use, and no others. */
  readonly models: readonly string[];
  /** The names of those models. */
  readonly cells: ReadonlySet<string>;
}

export const NO_LIBRARIES: Libraries = { headers: [], models: [], cells: new Set() };

const DIRECTIVE =
  /`(?:define|undef|include|timescale)\b(?:[^\n\\]|\\[^])*|`(?:ifn?def|elsif)\s+\w+|`(?:else|endif)\b/g;
const ROUTINE = /\b(function|task|specify)\b[^]*?\bend\1\b/g;
const DECLARATION = /\b(?:input|output|inout|parameter)\b[^;]*;|\blocalparam\b(?![^;]*[^$\w]\w+\s*\()[^;]*;/g;

/** `uses` are the names that the design may instantiate, and `own` those that it defines itself. */
export async function stageLibraries(
  design: Design,
  stage: Stage,
  uses: readonly string[],
  own: ReadonlySet<string>,
): Promise<Libraries> {
  const open = uses.filter((name) => !own.has(name));
  const copies = stage.addSources(
    design.libraries.filter((file) => !isVhdlFile(file)),
    "verilog",
  );
  const modulesOf = new Map(copies.map((copy) => [copy, verilogModules(copy.code)]));
  const defined = new Set([...own, ...[...modulesOf.values()].flat().map(({ name }) => name)]);
  const add = (file: string): string[] =>
    stage.addSources([file], "verilog").flatMap((copy) => {
      const modules = verilogModules(copy.code);
      modulesOf.set(copy, modules);
      for (const { name } of modules) defined.add(name);
      return modules.flatMap((module) => module.uses);
    });

  const wanted = new Set(open);
  for (const name of wanted) {
    const file = defined.has(name) ? undefined : findInFolders(name, design, stage);
    for (const used of file === undefined ? [] : add(file)) wanted.add(used);
  }
  if (design.family && [...wanted].some((name) => /^SB_/i.test(name) && !defined.has(name))) {
    add(await ice40Models(stage));
  }
  return keepUsed(modulesOf, open, own, stage);
}

function findInFolders(
  name: string,
  { libraryFolders, extensions }: Design,
  stage: Stage,
): string | undefined {
  return (extensions.length > 0 ? extensions : [".v", ".sv"])
    .map((extension) => stage.files.find(name + extension, libraryFolders))
    .find(Boolean);
}

/** Only Yosys knows where its own files are. */
async function ice40Models(stage: Stage): Promise<string> {
  const list = stage.own("models.d");
  const run = await runTool(stage, {
    program: "yosys",
    args: ["-q", "-E", list, "-p", "read_verilog -lib -defer +/ice40/cells_sim.v"],
    isError: /ERROR/,
    isWarning: /Warning/,
  });
  if (run.exitCode !== 0) throw toolBroke("yosys", run.exitCode, run.output);
  const [, file = ""] = /: (.*cells_sim\.v)/.exec(readFileSync(stage.pathOf(list), "utf8")) ?? [];
  return path.resolve(stage.dir, file.replaceAll("\\ ", " "));
}

/** As in every simulator, the design's own module wins over a library's, and an earlier library over a later. */
function keepUsed(
  modulesOf: ReadonlyMap<StagedFile, ReturnType<typeof verilogModules>>,
  open: readonly string[],
  own: ReadonlySet<string>,
  stage: Stage,
): Libraries {
  const offered = [...modulesOf.values()].flat().filter(({ name }) => !own.has(name));
  const cells = reachable(open, offered);
  const taken = new Set<string>();
  const [headers, models]: [string[], string[]] = [[], []];
  for (const [{ name }, modules] of modulesOf) {
    const used = new Set(
      modules.map((module) => module.name).filter((each) => cells.has(each) && !taken.has(each)),
    );
    for (const each of used) taken.add(each);
    if (modules.length === 0) headers.push(name);
    if (used.size === 0) continue;
    models.push(name);
    rewriteModules(stage, name, (module, code) => (used.has(module) ? undefined : keepOnly(code, [])));
  }
  return { headers, models, cells };
}

/** Leaves each model's ports and parameters, since its body may be anything that a simulator runs. */
export function reduceToPorts({ models }: Libraries, stage: Stage): void {
  for (const name of models) {
    rewriteModules(stage, name, (_, code) => {
      const bare = withoutStrings(code).replace(ROUTINE, blank);
      // A primitive is only ever part of another model.
      if (/\bendprimitive\b/.test(bare)) return keepOnly(code, []);
      const [start, header] = [bare.search(/\b(?:macro)?module\b/), bare.indexOf(";") + 1];
      const declarations = [...(blank(bare.slice(0, header)) + bare.slice(header)).matchAll(DECLARATION)];
      return keepOnly(code, [
        [start, header],
        ...declarations.map(({ 0: text, index }): Span => [index, index + text.length]),
        [bare.lastIndexOf("endmodule"), code.length],
      ]);
    });
  }
}

type Span = readonly [start: number, end: number];

/** Directives stay too, since a condition or a macro may reach beyond the module. */
function keepOnly(code: string, spans: readonly Span[]): string {
  const directives = [...code.matchAll(DIRECTIVE)]
    .filter(([text]) => spans.length > 0 || !text.startsWith("`include"))
    .map(({ 0: text, index }): Span => [index, index + text.length]);
  const kept = [...spans, ...directives].map(([start, end]) => ({
    start,
    length: end - start,
    text: code.slice(start, end),
  }));
  return applyEdits(blank(code), kept);
}

function rewriteModules(
  stage: Stage,
  name: string,
  edit: (module: string, code: string) => string | undefined,
): void {
  stage.rewrite(name, (text) => {
    const code = withoutComments(text);
    const edits = verilogModules(code).flatMap(({ name: module, start, end }) => {
      const edited = edit(module, code.slice(start, end));
      return edited === undefined ? [] : { start, length: end - start, text: edited };
    });
    return applyEdits(text, edits);
  });
}
