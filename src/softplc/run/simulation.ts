import {
  generate,
  type Dialect,
  type Instruments,
  type Point,
  type Site,
  type Wiring,
} from "../generate/index.js";
import type { Controller } from "../model/program.js";
import type { Scalar } from "../model/types.js";
import { supportFor } from "../support/index.js";
import { Stop } from "../support/stop.js";
import { ScanFault, type Remark, type Stimulus, type Stretch } from "./trace.js";

export interface Machine {
  /** All that the program holds, as plain data. */
  readonly state: { readonly scan: number };
  /** Written to the driven variables before each scan. */
  readonly inputs: Scalar[];
  /** Runs towards scan `end`, and says whether it stopped after a scan that left other values than `seen`. */
  readonly advance: (end: number, seen: readonly Scalar[]) => boolean;
  /** Writes the inputs, with no scan. */
  readonly drive: () => void;
  readonly read: () => Scalar[];
}

/** Runs a controller on a virtual clock. */
export class Simulation {
  /** Gives a controller as it is at power-up. */
  readonly powerUp: () => Machine;
  private machine: Machine | undefined;
  private readonly points: readonly Point[];
  private readonly reached: Uint8Array;
  private readonly sites: readonly Site[];
  private readonly warned = new Map<number, Remark>();
  private readonly deviated = new Set<number>();

  constructor(controller: Controller, wiring: Wiring, dialect: Dialect = "exact", instruments?: Instruments) {
    const { text, sites, points } = generate(controller, wiring, dialect, instruments);
    [this.sites, this.points, this.reached] = [sites, points, new Uint8Array(points.length)];
    const support = supportFor({
      warn: (site, message) => {
        if (!this.warned.has(site)) this.warned.set(site, this.remark("doubtful-value", site, message));
      },
      deviate: (site) => void this.deviated.add(site),
    });
    // eslint-disable-next-line @typescript-eslint/no-implied-eval -- the text holds only checked names and quoted literals
    const start = new Function(...Object.keys(support), "reached", text) as (
      ...helpers: unknown[]
    ) => Machine;
    this.powerUp = () => (this.machine = start(...Object.values(support), this.reached));
  }

  /** With `marksPoints`, each point, and whether any run so far has reached it. */
  get coverage(): (Point & { readonly isReached: boolean })[] {
    return this.points.map((point, index) => ({ ...point, isReached: this.reached[index] === 1 }));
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

  /** Each run starts from power-up. */
  *run({ changes, scans }: Stimulus): Generator<Stretch> {
    const machine = this.powerUp();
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
    return { rule, message, scan: this.machine?.state.scan ?? 0, span: this.sites[site]?.span };
  }
}
