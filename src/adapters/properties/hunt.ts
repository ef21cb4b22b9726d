/** Looks for inputs that violate a property. */
import type { AdapterHost, Finding } from "../../plan/adapter.js";
import { counted } from "../../plan/counted.js";
import { judge, type Judgement } from "../outcome.js";
import { Explorer, type Hints } from "../search/explorer.js";
import type { Rig, Stimulus, Value } from "../search/rig.js";
import { saveScenario } from "../search/save.js";
import { shrink } from "../search/shrink.js";
import { caseOf, explainViolation, untested } from "./findings.js";
import { Monitor, Tally } from "./monitor.js";
import { leavesOf, type Property, type PropertySet } from "./property.js";
import { countedProperties } from "./read.js";
import { leastExpected, withCalmStart } from "./reproduction.js";

export class Hunt {
  readonly findings: Finding[] = [];
  readonly tallies: ReadonlyMap<Property, Tally>;
  private readonly violated = new Set<Property>();
  private saved = 0;
  private readonly tried = { runs: 0, steps: 0, hasStopped: false };

  constructor(
    readonly set: PropertySet,
    private readonly host: AdapterHost,
  ) {
    this.tallies = new Map(set.properties.map((property) => [property, new Tally(property)]));
  }

  /** Those that nothing has violated yet. */
  get open(): Property[] {
    return this.set.properties.filter((property) => !this.violated.has(property));
  }

  async tryRandomRuns(rig: Rig, seed: number, most: number): Promise<void> {
    const { set, tried } = this;
    const explorer = new Explorer(rig, seed, hintsOf(set));
    const runner = rig.watch([...set.probes, ...explorer.observed]);
    for (const stimulus of explorer.withLongRuns(most)) {
      const { open } = this;
      if (open.length === 0) return;
      const monitors = open.map((property) => new Monitor(property, this.tallies.get(property)));
      const observe = explorer.observe(stimulus);
      tried.runs++;
      const stop = await runner.play(stimulus, (stretch) => {
        tried.steps += stretch.to - stretch.from;
        observe(stretch);
        for (const monitor of monitors) monitor.take(stretch);
      });
      for (const property of open.filter((_, at) => monitors[at]?.violation))
        await this.confirm(rig, property, stimulus);
      if (stop && !tried.hasStopped) {
        const message = `A random run was cut short, and is checked only that far: ${stop.message}`;
        this.findings.push({ ...stop, severity: "warning", message });
        tried.hasStopped = true;
      }
    }
    const { shortestUntried: wait } = explorer;
    if (wait === undefined || this.open.length === 0) return;
    const message = `No random run waited for ${rig.timeOf?.(wait) ?? counted(wait, rig.noun)} or longer, which would take too long. What follows such a time was not searched.`;
    this.findings.push({ severity: "warning", rule: "search-limited", message });
  }

  /** If the simulator shows a violation on these inputs, it is shrunk, drawn and saved. */
  async confirm(rig: Rig, property: Property, found: Stimulus): Promise<boolean> {
    const runner = rig.watch(this.set.probes);
    const violationOn = async (stimulus: Stimulus): Promise<Monitor["violation"]> => {
      const monitor = new Monitor(property);
      await runner.play(stimulus, (stretch) => monitor.take(stretch));
      return monitor.violation;
    };
    const first = await violationOn(found);
    if (!first) return false;
    const shows = async (candidate: Stimulus): Promise<number | undefined> => {
      const violation = await violationOn(candidate);
      // An unknown value is easier to reach, and shows less.
      return violation && (first.isUnknown || !violation.isUnknown) ? violation.step : undefined;
    };
    const stimulus = await withCalmStart(rig, await shrink(rig, found, first.step, shows), shows);
    const finding = await explainViolation(
      rig,
      this.set,
      property,
      "of the saved scenario",
      (watched, visit) => rig.watch(watched).play(stimulus, visit),
    );
    await this.fail(rig, property, finding, stimulus);
    return true;
  }

  async fail(rig: Rig, property: Property, finding: Finding, stimulus: Stimulus): Promise<void> {
    const [id, ...otherIds] = property.ids;
    const title = { id, otherIds, text: `inputs found to violate this: ${property.text}` };
    const outputs = await leastExpected(
      rig,
      stimulus,
      property.probes.map((position) => this.set.probes[position]),
    );
    const file = saveScenario(this.host, `violation-${++this.saved}`, rig, { title, stimulus, outputs });
    this.violated.add(property);
    this.findings.push({ ...finding, attachments: [file] });
  }

  /** `exhausted` names what was searched in full, as in "20 cycles of any inputs". */
  conclude(noun: Rig["noun"], exhausted?: string): Judgement {
    const random = `${counted(this.tried.runs, "random run")} (${counted(this.tried.steps, noun)})`;
    const searched = exhausted === undefined ? random : `${exhausted}, nor in ${random}`;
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
