import { generate, type Dialect, type Site, type Wiring } from "../generate/index.js";
import type { Controller } from "../model/program.js";
import type { Scalar } from "../model/types.js";
import { supportFor } from "../support/index.js";
import { Stop } from "../support/stop.js";
import { ScanFault, type Remark, type Stimulus, type Stretch } from "./trace.js";

interface Machine {
  readonly state: { readonly scan: number };
  /** Written to the driven variables before each scan. */
  readonly inputs: Scalar[];
  /** Runs towards scan `end`, and says whether it stopped after a scan that left other values than `seen`. */
  readonly advance: (end: number, seen: readonly Scalar[]) => boolean;
  readonly read: () => Scalar[];
}

/** One run of a controller from power-up, on a virtual clock. */
export class Simulation {
  private readonly machine: Machine;
  private readonly sites: readonly Site[];
  private readonly warned = new Map<number, Remark>();
  private readonly deviated = new Set<number>();

  constructor(controller: Controller, wiring: Wiring, dialect: Dialect = "exact") {
    const { text, sites } = generate(controller, wiring, dialect);
    this.sites = sites;
    const support = supportFor({
      warn: (site, message) => {
        if (!this.warned.has(site)) this.warned.set(site, this.remark("doubtful-value", site, message));
      },
      deviate: (site) => void this.deviated.add(site),
    });
    // eslint-disable-next-line @typescript-eslint/no-implied-eval -- the text holds only checked names and quoted literals
    const start = new Function(...Object.keys(support), text) as (...helpers: unknown[]) => Machine;
    this.machine = start(...Object.values(support));
  }

  /** The first from each place. */
  get warnings(): Remark[] {
    return [...this.warned.values()];
  }

  /** Whether the program uses anything that OpenPLC v3 can get wrong. */
  get meetsDefects(): boolean {
    return this.sites.some(({ defect }) => defect);
  }

  /** Where a run in the `target` dialect has so far computed something else than the standard asks for. */
  get deviations(): Site[] {
    return [...this.deviated].flatMap((site) => this.sites[site] ?? []);
  }

  *run({ changes, scans }: Stimulus): Generator<Stretch> {
    const { machine } = this;
    let values = machine.read();
    let next = 0;
    for (let from = 0; from < scans; from = machine.state.scan) {
      for (let change = changes[next]; change && change.scan <= from; change = changes[++next])
        machine.inputs[change.input] = change.value;
      let hasChanged;
      try {
        hasChanged = machine.advance(Math.min(changes[next]?.scan ?? scans, scans), values);
      } catch (error) {
        if (!(error instanceof Stop)) throw error;
        if (machine.state.scan > from) yield { from, to: machine.state.scan, values };
        throw new ScanFault(this.remark(error.rule, error.site, error.message));
      }
      const to = machine.state.scan - Number(hasChanged);
      if (to > from) yield { from, to, values };
      if (hasChanged) yield { from: to, to: to + 1, values: (values = machine.read()) };
    }
  }

  private remark(rule: string, site: number, message: string): Remark {
    return { rule, message, scan: this.machine.state.scan, span: this.sites[site]?.span };
  }
}
