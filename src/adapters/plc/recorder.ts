/** Keeps enough of a trace to draw it. */
import type { Finding } from "../../plan/adapter.js";
import { counted } from "../../plan/counted.js";
import { isOf, type Scalar, type Signal, type Stretch } from "../../softplc/index.js";
import { ChangeLog, type History } from "../../waveform/change-log.js";
import { entryAt } from "../../waveform/index.js";
import type { Recording, SignalSource } from "../../waveform/recording.js";
import { recordScenario } from "../cases.js";
import type { Checked, Driven } from "./bind.js";
import { describeExpectation, type NamedScenario } from "./compare.js";
import { isWithin } from "./expectation.js";
import { describeValue } from "./values.js";

export class Recorder {
  private readonly logs: ChangeLog<Scalar | undefined>[];
  private last: readonly Scalar[] = [];
  private reached = 0;

  constructor(
    private readonly scenario: NamedScenario,
    private readonly slack: number,
    /** In nanoseconds. */
    private readonly period: bigint,
  ) {
    this.logs = scenario.checked.map(() => new ChangeLog());
  }

  /** The stretch starts with the scenario's checked signals. */
  take({ from, to, values }: Stretch): void {
    const { logs, last } = this;
    this.reached = to;
    if (values === last) return;
    for (let column = 0; column < logs.length; column++)
      if (!Object.is(values[column], last[column])) logs[column]?.add(from, values[column]);
    this.last = values;
  }

  recording(findings: readonly Finding[]): Recording {
    const { scenario, slack, reached, logs } = this;
    const histories = logs.map((log) => log.history());
    const outputs = scenario.checked.map((checked, column) =>
      this.output(checked, histories[column]?.changes ?? []),
    );
    return recordScenario(scenario, {
      axis: { noun: "scan", stepSeconds: Number(this.period) / 1e9 },
      reached,
      findings,
      signals: [...scenario.driven.map(input), ...outputs],
      unknown: histories.flatMap(({ lost }) => lost),
      notes: slack > 0 ? [`An edge may be up to ${counted(slack, "scan")} early or late.`] : [],
    });
  }

  private output(
    { signal, expectations }: Checked,
    changes: History<Scalar | undefined>["changes"],
  ): SignalSource {
    const seenAt = (step: number): Scalar | undefined =>
      step < this.reached ? entryAt(changes, step)?.value : undefined;
    return {
      name: signal.name,
      isBit: isOf(signal.type, "bool"),
      changes: [expectations, changes, [{ step: this.reached }]],
      expectedAt: (step) => {
        const expectation = entryAt(expectations, step);
        return expectation?.band ? describeExpectation(expectation, signal) : null;
      },
      actualAt: (step) => spell(seenAt(step), signal),
      // With a tolerance for edges, values may differ and still match.
      isWrongAt: (step) => {
        const [band, seen] = [entryAt(expectations, step)?.band, seenAt(step)];
        return this.slack === 0 && band !== undefined && seen !== undefined && !isWithin(band, seen);
      },
    };
  }
}

function input({ signal, changes }: Driven): SignalSource {
  return {
    name: signal.name,
    isBit: isOf(signal.type, "bool"),
    changes: [changes],
    actualAt: (step) => spell(entryAt(changes, step)?.value, signal),
  };
}

function spell(value: Scalar | undefined, signal: Signal): string | null {
  return value === undefined ? null : describeValue(value, signal);
}
