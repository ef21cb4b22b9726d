import path from "node:path";
import type { ValueRecord } from "../../plan/value.js";
import { didYouMean } from "../../softplc/index.js";
import { bindScenario, withDrivenSides, type Port, type Scenario } from "../../waveform/index.js";
import { Halt } from "../outcome.js";
import { readDesign, type Design } from "../rtl/design.js";
import type { FileSearch } from "../rtl/file-search.js";
import { findMentions, withoutComments, withoutStrings } from "../rtl/verilog-text.js";
import { vhdlUnits, withoutVhdlComments } from "../rtl/vhdl-text.js";
import { bindClocks, type Clocking, readClocking } from "../scenarios/clocking.js";
import { rtlVocabulary } from "../scenarios/probes.js";
import type { Probe, Vocabulary } from "../search/rig.js";
import { badArgument, readText, type Desk, type Remark } from "./desk.js";
import { checkProperties } from "./properties.js";
import { checkScenarios } from "./scenarios.js";
import { moduleHeads } from "./verilog-modules.js";
import { verilogPorts } from "./verilog-ports.js";
import { vhdlPorts } from "./vhdl-ports.js";
import type { WrittenPort } from "./widths.js";

const MAX_SOURCE_BYTES = 16 * 1024 * 1024;
const MAX_LISTED = 20;
/** Stands for a width that the text does not show, so that no value is too wide. */
const ANY_WIDTH = 65_536;

/** Whatever the text leaves in doubt is left to the tools of a run. */
export async function checkRtl(args: ValueRecord, desk: Desk, search: FileSearch): Promise<Remark[]> {
  const design = readDesign(args, search);
  const read = readCodes(design, desk, search);
  if (!read) return [];
  const { codes, isWhole } = read;
  const names = design.isVhdl ? entityNames(codes) : moduleNames(codes);
  if (!names.includes(design.isVhdl ? design.top.toLowerCase() : design.top)) {
    const mayBeElsewhere =
      !isWhole || design.libraryFolders.length > 0 || names.some((name) => name.includes("`"));
    return mayBeElsewhere ? [] : [unknownTop(design, names)];
  }
  const ports = args["scenarios"] && (design.isVhdl ? vhdlPorts : verilogPorts)(design, codes);
  return ports ? checkAgainst(ports, design.top, args, desk) : [];
}

async function checkAgainst(
  written: readonly WrittenPort[],
  top: string,
  args: ValueRecord,
  desk: Desk,
): Promise<Remark[]> {
  const given = readClocking(args);
  // A port of unknown width may be a clock.
  const candidates = written.map((port) => ({ ...port, width: port.width ?? 1 }));
  try {
    const clocking = bindClocks(given, { ports: candidates, hasEdges: false }, top);
    const { main, running, pace } = clocking;
    const ofScenarios = await checkScenarios(args, desk, {
      pace,
      bind: (scenario) => bindScenario(scenario, portsFor(scenario, written), main, [...running.keys()]),
    });
    return [...ofScenarios, ...checkProperties(args, vocabularyOf(written, clocking))];
  } catch (error) {
    if (!(error instanceof Halt)) throw error;
    const isMain = (message: string): boolean => message.includes(JSON.stringify(given.main ?? null));
    return error.judgement.findings.map(({ message }) =>
      badArgument(isMain(message) ? "clock" : "clocks", message),
    );
  }
}

/** It takes any sign and any index, and a port of unknown width both as a bit and as a number. */
function vocabularyOf(written: readonly WrittenPort[], clocking: Clocking): Vocabulary {
  const ports = written.map((port): Port => ({
    ...port,
    width: port.width ?? ANY_WIDTH,
    indices: [ANY_WIDTH, -ANY_WIDTH],
  }));
  const vocabulary = rtlVocabulary(withDrivenSides(ports), clocking);
  const isOpen = ({ name }: Probe): boolean =>
    written.some((port) => port.width === undefined && name.startsWith(port.name));
  return {
    ...vocabulary,
    find(name) {
      const probe = vocabulary.find(name);
      return { ...probe, isBit: probe.isBit || isOpen(probe), whyUnordered: undefined };
    },
  };
}

/** A column named `data[7:0]` is believed where the width is unknown. */
function portsFor({ tracks }: Scenario, written: readonly WrittenPort[]): Port[] {
  const stated = new Map(
    tracks.flatMap(({ name }) => {
      const [, port, high, low = high] = /^([^\s[]+?)(?:\.in)? ?\[(\d+)(?::(\d+))?\]$/.exec(name) ?? [];
      return port === undefined
        ? []
        : [[port.toLowerCase(), Math.abs(Number(high) - Number(low)) + 1] as const];
    }),
  );
  return withDrivenSides(
    written.map((port) => ({
      ...port,
      width: port.width ?? Math.min(stated.get(port.name.toLowerCase()) ?? ANY_WIDTH, ANY_WIDTH),
    })),
  );
}

/** The sources and all that they include, without comments. Nothing, if a source is out of reach. */
function readCodes(
  design: Design,
  desk: Desk,
  search: FileSearch,
): { codes: string[]; isWhole: boolean } | undefined {
  const files = new Set([...design.sources, ...design.libraries]);
  const codes: string[] = [];
  let isWhole = true;
  for (const file of files) {
    const text = readText(desk, file, MAX_SOURCE_BYTES);
    if (text === undefined) return undefined;
    const code = design.isVhdl ? withoutVhdlComments(text) : withoutComments(text);
    codes.push(code);
    if (design.isVhdl || !code.includes("`include")) continue;
    if (/`include\s*`/.test(code)) return undefined;
    for (const mention of findMentions(code)) {
      if (mention.kind !== "include") continue;
      const found = search.find(mention.name, [path.dirname(file), ...design.includes, "."]);
      if (found === undefined) isWhole = false;
      else files.add(search.relative(found));
    }
  }
  return { codes, isWhole };
}

function moduleNames(codes: readonly string[]): string[] {
  return codes.flatMap((code) => moduleHeads(withoutStrings(code)).map(({ name }) => name));
}

function entityNames(codes: readonly string[]): string[] {
  return codes
    .flatMap(vhdlUnits)
    .flatMap(({ kind, name }) => (kind === "entity" || kind === "configuration" ? name : []));
}

function unknownTop({ top, isVhdl }: Design, names: readonly string[]): Remark {
  const noun = isVhdl ? "entity" : "module";
  const choices =
    names.length > 0
      ? ` They have ${names.slice(0, MAX_LISTED).join(", ")}${names.length > MAX_LISTED ? ", ..." : "."}`
      : "";
  return badArgument("top", `The sources have no ${noun} \`${top}\`.${didYouMean(top, names) || choices}`);
}
