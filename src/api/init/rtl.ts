import { posix } from "node:path";
import { listed } from "../../compiler/diagnostics/suggest.js";
import { Code, type Fields } from "../import/layout.js";
import { verdictOf } from "./benches.js";
import type { Product } from "./product.js";
import { clocksOf, type RtlUnit } from "./rtl-units.js";
import { placeForScenarios, requirementsTable, scenariosOf } from "./scenarios.js";
import { nearest, type Tree } from "./tree.js";

const BENCH_FILE =
  /(?:^|\/)(?:tb|sim|tests?|benche?s?|testbenche?s?|formal|verif)\/|(?:^|[/_])(?:tb|testbench)[_.][^/]*$/i;
const MODEL_FILE = /(?:^|\/)(?:models?|primitives|unisims?)\//i;

/** The units of one language, and who instantiates whom. */
class Hierarchy {
  private readonly byName = new Map<string, RtlUnit[]>();

  constructor(units: readonly RtlUnit[]) {
    for (const unit of units) this.byName.set(unit.name, [...(this.byName.get(unit.name) ?? []), unit]);
  }

  /** With `root` itself. Of two units with one name, a `known` one is taken, or else the nearer. */
  under(root: RtlUnit, known: readonly RtlUnit[] = []): RtlUnit[] {
    const reached = new Set([root]);
    const names = new Set<string>();
    for (const unit of reached) {
      for (const name of [unit.name, ...unit.uses].filter((each) => !names.has(each))) {
        names.add(name);
        const all = this.byName.get(name) ?? [];
        const main = [...reached, ...known].find((each) => each.name === name) ?? nearest(all, unit.file);
        for (const each of all) if (each === main || (main && isCompanion(each, main))) reached.add(each);
      }
    }
    return [...reached];
  }
}

/** VHDL may keep an entity and its architecture, or a package and its body, in two files. */
function isCompanion(unit: RtlUnit, main: RtlUnit): boolean {
  return (unit.isPart || main.isPart) && posix.dirname(unit.file) === posix.dirname(main.file);
}

export function rtlProduct(
  language: string,
  units: readonly RtlUnit[],
  tree: Tree,
  isAlone: boolean,
): Product | undefined {
  const hierarchy = new Hierarchy(units);
  const [top, ...others] = topsOf(units, hierarchy, tree);
  if (!top) return undefined;
  const design = hierarchy.under(top);
  const files = filesOf(design);
  const models = files.filter((file) => file !== top.file && MODEL_FILE.test(file));
  const [clock, ...moreClocks] = clocksOf(top);
  const { benches, unjudged, reachTop } = benchesOf(units, design, hierarchy, tree);
  const found = tree.globsFor(scenariosOf(top.ports, tree));
  const place = found.length === 0 && !reachTop ? placeForScenarios(top.name, tree, isAlone) : undefined;
  const scenarios = place ? [place.glob] : found;
  const attributes = {
    sources: tree.globsFor(files.filter((file) => !models.includes(file))),
    libraries: unlessNone(tree.globsFor(models)),
    includes: unlessNone(includeFolders(files, tree)),
    top: top.name,
    clock,
    clocks:
      moreClocks.length > 0
        ? Object.fromEntries(
            moreClocks.filter((name) => /^\w+$/.test(name)).map((name) => [name, new Code("none")]),
          )
        : undefined,
    scenarios: unlessNone(scenarios),
    benches: unlessNone(benches),
    requirements: found.length > 0 && isAlone ? requirementsTable(tree) : undefined,
  };
  const advice = [
    others.length > 0 &&
      `\`${top.name}\` was taken for the top. It could also be ${listed([...new Set(others.map(({ name }) => name))], "or")}.`,
    moreClocks.length > 0 &&
      `\`${clock}\` was taken for the main clock. Give each of the \`clocks\` its period.`,
    benches.length > 0 &&
      "Each bench's `pass` text is a guess: make sure that it is printed only when all is well.",
    unjudged.length > 0 &&
      `Add ${listed(unjudged)} to \`benches\`, with the \`pass\` text or the \`golden\` waveform that shows success.`,
  ];
  return {
    kind: "rtl",
    name: top.name,
    summary: `${language} with the top \`${top.name}\``,
    blocks: [{ head: "use rtl: std.fpga", attributes }],
    expectations: scenarios,
    firstScenario: place?.first,
    advice: advice.filter((line) => line !== false),
  };
}

/** The likeliest first: one that has scenarios, one named as the folder is, then the one with most under it. */
function topsOf(units: readonly RtlUnit[], hierarchy: Hierarchy, tree: Tree): RtlUnit[] {
  const withPorts = units.filter(({ ports }) => ports.length > 0);
  const proper = withPorts.filter(({ file }) => !BENCH_FILE.test(file) && !MODEL_FILE.test(file));
  const all = proper.length > 0 ? proper : withPorts;
  const depth = ({ file }: RtlUnit): number => file.split("/").length;
  const core = all.filter(({ file }) => !/(?:^|\/)(?:examples?|demos?|scripts|boards?)\//i.test(file));
  const candidates = core.length > 0 ? core : all;
  const used = new Set(candidates.flatMap(({ name, uses }) => uses.filter((each) => each !== name)));
  const rank = ({ name, ports }: RtlUnit): number =>
    scenariosOf(ports, tree).length > 0 ? 2 : Number(name === posix.basename(tree.root));
  const roots = candidates.filter(({ name }) => !used.has(name));
  return (roots.length > 0 ? roots : candidates)
    .map((unit) => ({ unit, rank: rank(unit), size: hierarchy.under(unit).length }))
    .sort((a, b) => b.rank - a.rank || b.size - a.size || depth(a.unit) - depth(b.unit))
    .map(({ unit }) => unit);
}

function benchesOf(
  units: readonly RtlUnit[],
  design: readonly RtlUnit[],
  hierarchy: Hierarchy,
  tree: Tree,
): { benches: Fields[]; unjudged: string[]; reachTop: boolean } {
  const [top] = design;
  let reachTop = false;
  const sources = new Set(filesOf(design));
  const [benches, unjudged]: [Fields[], string[]] = [[], []];
  for (const bench of units.filter(
    (unit) => !unit.isPart && unit.ports.length === 0 && !design.includes(unit),
  )) {
    const tested = hierarchy.under(bench, design);
    if (!tested.some((unit) => !unit.isPart && design.includes(unit))) continue;
    const files = filesOf(tested);
    const verdict = verdictOf(bench, tree);
    // Benches of its parts alone would pass a top that nothing has run.
    reachTop ||= verdict !== undefined && tested.some((unit) => unit === top);
    const own = files.filter((file) => !sources.has(file));
    if (verdict) benches.push({ top: bench.name, files: unlessNone(own), ...verdict });
    else unjudged.push(bench.file);
  }
  return { benches, unjudged, reachTop };
}

/** An include beside its user, or from the root, is found with no help. */
function includeFolders(files: readonly string[], tree: Tree): string[] {
  const folders = files.flatMap((file) =>
    Array.from(tree.text(file).matchAll(/^\s*`include\s*"([^"\n]+)"/gm)).flatMap(([, name = ""]) => {
      if (tree.has(posix.join(posix.dirname(file), name)) || tree.has(name)) return [];
      const candidates = tree.files
        .filter((each) => each.endsWith(`/${name}`))
        .map((each) => ({ file: each }));
      return nearest(candidates, file)?.file.slice(0, -name.length - 1) ?? [];
    }),
  );
  return [...new Set(folders)];
}

function filesOf(units: readonly RtlUnit[]): string[] {
  return [...new Set(units.map(({ file }) => file))].sort();
}

function unlessNone<T>(items: readonly T[]): readonly T[] | undefined {
  return items.length > 0 ? items : undefined;
}
