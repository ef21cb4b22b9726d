/** Looks for inputs that violate a property. */
import type { AdapterHost, Finding } from "../../plan/adapter.js";
import { counted } from "../../plan/counted.js";
import { judge, type Judgement } from "../outcome.js";
import { Explorer, type Hints } from "../search/explorer.js";
import type { Rig, Runner, Stimulus, Value } from "../search/rig.js";
import { type Column, recordOutputs, saveScenario } from "../search/save.js";
import { shrink } from "../search/shrink.js";
import { caseOf, explainViolation, untested } from "./findings.js";
import { Monitor, Tally } from "./monitor.js";
import { leavesOf, type Property, type PropertySet } from "./property.js";
import { countedProperties } from "./read.js";

export class Hunt {
  readonly findings: Finding[] = [];
  readonly tallies: ReadonlyMap<Property, Tally>;
  private readonly violated = new Set<Property>();
  private readonly runner: Runner;
  private saved = 0;

  constructor(
    private readonly rig: Rig,
    readonly set: PropertySet,
    private readonly host: AdapterHost,
  ) {
    this.tallies = new Map(set.properties.map((property) => [property, new Tally(property)]));
    this.runner = rig.watch(set.probes);
  }

  /** Those that nothing has violated yet. */
  get open(): Property[] {
    return this.set.properties.filter((property) => !this.violated.has(property));
  }

  /** Says what was run, as in "40 random runs (9,000 cycles)". */
  async tryRandomRuns(seed: number, most: number): Promise<string> {
    const { rig, set } = this;
    const explorer = new Explorer(rig, seed, hintsOf(set));
    const runner = rig.watch([...set.probes, ...explorer.observed]);
    let [steps, hasStopped] = [0, false];
    for (const stimulus of explorer.stimuli(most)) {
      const { open } = this;
      const monitors = open.map((property) => new Monitor(property, this.tallies.get(property)));
      const observe = explorer.observe(stimulus);
      const stop = await runner.play(stimulus, (stretch) => {
        steps += stretch.to - stretch.from;
        observe(stretch);
        for (const monitor of monitors) monitor.take(stretch);
      });
      for (const property of open.filter((_, at) => monitors[at]?.violation))
        await this.confirm(property, stimulus);
      if (stop && !hasStopped) {
        const message = `A random run was cut short, and is checked only that far: ${stop.message}`;
        this.findings.push({ ...stop, severity: "warning", message });
        hasStopped = true;
      }
      if (this.open.length === 0) break;
    }
    return `${counted(explorer.runs, "random run")} (${counted(steps, rig.noun)})`;
  }

  /** If the simulator shows a violation on these inputs, it is shrunk, drawn and saved. */
  async confirm(property: Property, found: Stimulus): Promise<boolean> {
    const { rig } = this;
    const first = await this.violationOn(property, found);
    if (!first) return false;
    const stimulus = await shrink(rig, found, first.step, async (candidate) => {
      const violation = await this.violationOn(property, candidate);
      // An unknown value is easier to reach, and shows less.
      return violation && (first.isUnknown || !violation.isUnknown) ? violation.step : undefined;
    });
    const finding = await explainViolation(
      rig,
      this.set,
      property,
      "of the saved scenario",
      (watched, visit) => rig.watch(watched).play(stimulus, visit),
    );
    this.fail(property, finding, stimulus, (await recordOutputs(rig, stimulus)).columns);
    return true;
  }

  /** `outputs` are those that the design gives on these inputs. */
  fail(property: Property, finding: Finding, stimulus: Stimulus, outputs: readonly Column[]): void {
    const [id, ...otherIds] = property.ids;
    const title = { id, otherIds, text: `inputs found to violate this: ${property.text}` };
    const blamed = new Set(property.probes.map((position) => this.set.probes[position]?.key));
    const file = saveScenario(this.host, `violation-${++this.saved}.csv`, this.rig, {
      title,
      stimulus,
      outputs: leastExpected(outputs, blamed),
    });
    this.violated.add(property);
    this.findings.push({ ...finding, attachments: [file] });
  }

  /** `searched` names all that was tried. */
  conclude(searched: string): Judgement {
    const doubts = new Map(
      [...this.tallies].map(([property, tally]) => [
        property,
        this.violated.has(property) ? undefined : untested(property, tally, "the search"),
      ]),
    );
    const { properties } = this.set;
    const examined =
      this.violated.size > 0
        ? `${this.violated.size} of ${countedProperties(properties.length)} violated`
        : `${countedProperties(properties.length)}: no violation in ${searched}`;
    const compared = [...this.tallies.values()].reduce((sum, { steps }) => sum + steps, 0);
    return {
      ...judge(
        [...this.findings, ...[...doubts.values()].flatMap((doubt) => doubt ?? [])],
        compared,
        examined,
      ),
      ...(this.violated.size > 0 && { summary: examined }),
      cases: properties.flatMap((each) => (doubts.get(each) ? [] : caseOf(each, !this.violated.has(each)))),
    };
  }

  private async violationOn(property: Property, stimulus: Stimulus): Promise<Monitor["violation"]> {
    const monitor = new Monitor(property);
    await this.runner.play(stimulus, (stretch) => monitor.take(stretch));
    return monitor.violation;
  }
}

/** A scenario must expect something. One early value is the likeliest to stay right once the design is mended. */
function leastExpected(outputs: readonly Column[], blamed: ReadonlySet<string | undefined>): Column[] {
  const known = outputs.flatMap(({ probe, changes }) => {
    const first = changes.find(({ value }) => value !== undefined);
    return first ? { probe, changes: [first, { step: first.step + 1, value: undefined }] } : [];
  });
  const rank = ({ probe, changes }: Column): number =>
    Number(blamed.has(probe.key)) * 2 + Number(Boolean(changes[0]?.value));
  return known.toSorted((a, b) => rank(a) - rank(b)).slice(0, 1);
}

function hintsOf({ properties, probes }: PropertySet): Hints {
  const values = new Map<string, Value[]>();
  for (const leaf of properties.flatMap(({ trigger, demand }) => [trigger, demand].flatMap(leavesOf))) {
    const probe = probes[leaf.probe];
    if (!probe || probe.isBit || !("other" in leaf && "value" in leaf.other)) continue;
    values.set(probe.key, [...(values.get(probe.key) ?? []), leaf.other.value]);
  }
  return { values, waits: properties.map(({ steps }) => steps) };
}
