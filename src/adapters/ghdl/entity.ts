import type { Port } from "../../waveform/index.js";
import { invalidCall } from "../outcome.js";
import { vhdlUnits, withoutVhdlTexts } from "../rtl/vhdl-text.js";
import { clauseOf, dependentGeneric } from "./generics.js";

/** How a port's type turns into bits. */
export type Encoding = "logic" | "logic vector" | "bit vector" | "discrete";

export interface EntityPort {
  readonly name: string;
  readonly direction: "input" | "output" | "inout";
  /** As it is written. */
  readonly type: string;
  readonly encoding: Encoding;
}

/** The parts of an entity's declaration that a bench must repeat. */
export interface Entity {
  readonly name: string;
  readonly context: string;
  readonly generics: readonly string[];
  readonly genericNames: readonly string[];
  /** The generics that `-g` sets, if the default of another reads one of them. */
  readonly relayed: readonly string[];
  readonly ports: readonly EntityPort[];
}

const DECLARATION =
  /^(?:(?:signal|constant)\s+)?([\w\s,]+):\s*(?:(in|out|inout|buffer)\s+)?([^]*?)\s*(?::=[^]*)?$/i;
const STANDARD_TYPES: readonly (readonly [RegExp, Encoding])[] = [
  [/^std_u?logic$|^u?x01z?$/, "logic"],
  [/^std_u?logic_vector$|^(?:u_|unresolved_)?(?:(?:un)?signed|[us]fixed)$/, "logic vector"],
  [/^bit_vector$/, "bit vector"],
  [/^(?:integer|natural|positive|boolean|bit|character)$/, "discrete"],
];

/** `sources` are without comments, and GHDL has accepted them. */
export function readEntity(top: string, sources: readonly string[], set: readonly string[] = []): Entity {
  for (const code of sources) {
    const unit = vhdlUnits(code).find(({ kind, name }) => kind === "entity" && name === top.toLowerCase());
    if (!unit) continue;
    const statements = withoutVhdlTexts(code.slice(0, unit.start)).split(";").slice(0, -1);
    const context = statements.slice(
      statements.findLastIndex((each) => !/^\s*(?:library|use|context)\s/i.test(each)) + 1,
    );
    const generics = clauseOf("generic", unit.code);
    return {
      name: top,
      context: context.map((each) => `${each.trim()};`).join("\n"),
      generics,
      genericNames: generics.flatMap((each) => parseDeclaration(each).names),
      relayed: dependentGeneric(top, [code], set) ? set : [],
      ports: clauseOf("port", unit.code).flatMap((each) => portsOf(each, sources)),
    };
  }
  throw invalidCall(`The sources have no entity named ${top}.`);
}

function parseDeclaration(text: string): { names: string[]; mode: string; type: string } {
  const [, names, mode = "in", type = ""] = DECLARATION.exec(text) ?? [];
  if (names === undefined)
    throw invalidCall(`A scenario cannot drive a top that declares "${text}". Give it a wrapper.`);
  return { names: names.split(",").map((name) => name.trim()), mode: mode.toLowerCase(), type };
}

function portsOf(text: string, sources: readonly string[]): EntityPort[] {
  const { names, mode, type } = parseDeclaration(text);
  const direction = mode === "in" ? "input" : mode === "inout" ? "inout" : "output";
  const encoding = encodingOf(type, sources, []);
  if (encoding === undefined || (direction === "inout" && !encoding.startsWith("logic"))) {
    throw invalidCall(
      `${names[0]} has the type ${type}, which a scenario cannot drive or check. ` +
        "Give the top a wrapper with bits, vectors, integers or enumerations, or test it with a bench.",
    );
  }
  return names.map((name) => ({ name, direction, type, encoding }));
}

function encodingOf(type: string, sources: readonly string[], seen: readonly string[]): Encoding | undefined {
  const mark = /^(?:\w+\.)*(\w+)/.exec(type)?.[1]?.toLowerCase() ?? "";
  const declaration = new RegExp(String.raw`\b(sub)?type\s+${mark}\s+is\s+([^;]*)`, "i");
  const [, isSubtype, definition] = sources.map((code) => declaration.exec(code)).find(Boolean) ?? [];
  if (definition === undefined || seen.includes(mark))
    return STANDARD_TYPES.find(([pattern]) => pattern.test(mark))?.[1];
  if (isSubtype) return encodingOf(definition, sources, [...seen, mark]);
  if (/^array\s*\([^,]*\)\s*of\s+std_u?logic\s*$/i.test(definition)) return "logic vector";
  return /^\(|^range\b(?![^]*(?:\d\.\d|\bunits\b))/i.test(definition) ? "discrete" : undefined;
}

/** As far as the text of a standard vector type shows it. */
export function shapeOf(type: string, width: number): Pick<Port, "isSigned" | "indices"> {
  const mark = /^(?:\w+\.)*(std_u?logic(?:_vector)?|bit_vector|(?:un)?signed)\b/i
    .exec(type)?.[1]
    ?.toLowerCase();
  const [low, first] = [/\bdownto\s+(\d+)\s*\)$/i, /\(\s*(\d+)\s+to\b/i].map((pattern) =>
    Number(pattern.exec(type)?.[1]),
  );
  const indices =
    low !== undefined && low >= 0
      ? ([low + width - 1, low] as const)
      : first !== undefined && first >= 0
        ? ([first, first + width - 1] as const)
        : undefined;
  return { isSigned: mark === undefined ? undefined : mark === "signed", indices };
}
