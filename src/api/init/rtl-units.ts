import { isVhdlFile } from "../../adapters/rtl/file-kinds.js";
import { verilogModules, vhdlEntities, type Unit } from "../../adapters/rtl/units.js";
import { withoutComments, withoutStrings } from "../../adapters/rtl/verilog-text.js";
import {
  splitBracket,
  vhdlUnits,
  withoutVhdlComments,
  withoutVhdlTexts,
} from "../../adapters/rtl/vhdl-text.js";
import type { Tree } from "./tree.js";

/** A module, an entity or a package, as far as its text shows. */
export interface RtlUnit extends Unit {
  readonly file: string;
  /** Without comments. */
  readonly code: string;
  /** A package, or an architecture in a file of its own. */
  readonly isPart: boolean;
  readonly inputs: readonly string[];
  readonly ports: readonly string[];
}

const captures = (code: string, pattern: RegExp): string[] =>
  Array.from(code.matchAll(pattern), ([, name = ""]) => name);

export function verilogUnitsIn(tree: Tree): RtlUnit[] {
  return tree.named(/\.s?v$/i).flatMap((file) => {
    const text = withoutComments(tree.text(file));
    const bare = withoutStrings(text);
    const packages = captures(bare, /\b(\w+)\s*::/g);
    const interfaces = captures(bare, /[(,]\s*(\w+)\.\w+\s+\w+/g);
    const modules = verilogModules(text).map(({ name, uses, start, end }) => {
      const own = bare.slice(start, end).replace(/\b(function|task)\b[^]*?\bend\1\b/g, "");
      const inputs = verilogPorts(own, "input");
      const ports = [...inputs, ...verilogPorts(own, "output|inout")];
      return {
        file,
        name,
        uses: [...uses, ...packages, ...interfaces],
        code: text.slice(start, end),
        isPart: false,
        inputs,
        ports,
      };
    });
    const parts = captures(bare, /^[ \t]*(?:package|interface)\s+(?:automatic\s+)?(\w+)/gm);
    return [
      ...modules,
      ...parts.map((name) => ({
        file,
        name,
        uses: packages,
        code: text,
        isPart: true,
        inputs: [],
        ports: [],
      })),
    ];
  });
}

function verilogPorts(code: string, directions: string): string[] {
  const declaration = new RegExp(
    String.raw`\b(?:${directions})\b(.*?)(?=[;)]|\b(?:input|output|inout)\b)`,
    "gs",
  );
  return captures(code.replace(/\[[^\]]*\]|`\w+/g, " "), declaration)
    .flatMap((names) => names.split(","))
    .flatMap(
      (each) =>
        each
          .replace(/=.*/s, "")
          .match(/[\w$]+/g)
          ?.at(-1) ?? [],
    );
}

export function vhdlUnitsIn(tree: Tree): RtlUnit[] {
  return tree.files.filter(isVhdlFile).flatMap((file) => {
    const text = withoutVhdlComments(tree.text(file));
    const [units, entities] = [vhdlUnits(text), vhdlEntities(text)];
    const packages = captures(withoutVhdlTexts(text).toLowerCase(), /\b(?:use\s+\w+|work)\.(\w+)/g);
    return [...new Set(units.map(({ name }) => name))].map((name) => {
      const own = units.filter((unit) => unit.name === name);
      const entity = own.find(({ kind }) => kind === "entity");
      const uses = [
        ...entities.filter((unit) => unit.name === name).flatMap((unit) => unit.uses),
        ...packages,
      ];
      const code = own.map((unit) => unit.code).join("\n");
      return { file, name, uses, code, isPart: !entity, ...vhdlPorts(withoutVhdlTexts(entity?.code ?? "")) };
    });
  });
}

function vhdlPorts(entity: string): Pick<RtlUnit, "inputs" | "ports"> {
  const found = /\bport\s*\(/i.exec(entity);
  const declarations = found ? splitBracket(entity, found.index + found[0].length - 1, ";").parts : [];
  const names = (declaration: string): string[] =>
    declaration.replace(/^signal\s|:.*/gis, "").match(/\w+/g) ?? [];
  const inputs = declarations.filter((each) => !/:\s*(?:out|inout|buffer)\b/i.test(each));
  return { inputs: inputs.flatMap(names), ports: declarations.flatMap(names) };
}

/** The inputs that are named as clocks, or on whose edges it acts. The likeliest comes first. */
export function clocksOf({ inputs, code }: RtlUnit): string[] {
  const edges = captures(code, /(?:@\s*\(\s*(?:pos|neg)edge\s+|(?:rising|falling)_edge\s*\(\s*)(\w+)/gi);
  const isNamed = (name: string): boolean =>
    /(?:clk|clock)(?:_?(?:i|in|\d+\w*))?$|^(?:clk|clock)_(?!en|div|sel|rst|gate)/i.test(name);
  const hasEdge = (name: string): boolean => edges.some((edge) => edge.toLowerCase() === name.toLowerCase());
  const clocks = [
    ...inputs.filter((name) => hasEdge(name) && !/rst|reset/i.test(name)),
    ...inputs.filter(isNamed),
  ];
  return [...new Set([...clocks.filter((name) => /^(?:clk|clock)$/i.test(name)), ...clocks])];
}
