import { quoted } from "../scenario.js";
import type { OpenFeed } from "../vcd/feed.js";
import type { Wave } from "../vcd/header.js";
import { Reading } from "../vcd/reading.js";
import { findVariable } from "../vcd/select.js";
import { nameWithin, type Signal, signalsOf } from "../vcd/signals.js";
import { WaveError } from "../vcd/source.js";
import { Timeline } from "../vcd/timeline.js";
import { valueText } from "../vcd/value.js";
import { pathOf } from "../vcd/variable.js";

export interface WaveProbe {
  readonly signal: string;
  /** In the file's ticks. */
  readonly time: string;
  /** The last value at or before that time. Bits are in lower case, at their full width. */
  readonly value: string;
}

export interface WaveInfo {
  /** The number of `$var` declarations, so aliases count. */
  readonly signals: number;
  readonly timescale: string | null;
  /** The last timestamp. */
  readonly endTime: string;
  readonly probes: readonly WaveProbe[];
  /** The last timestamp with a unit. */
  readonly duration: string;
  /** Every signal, with its range. */
  readonly names: readonly string[];
  /** How it shows that the file is cut off. */
  readonly cutOff?: string;
}

/** `probes` are written `SIGNAL@TIME`. */
export async function describeWave(wave: Wave, probes: readonly string[], open: OpenFeed): Promise<WaveInfo> {
  const { variables, timescale, tick } = wave.header;
  const signals = signalsOf(variables);
  const asked = probes.map((probe) => {
    const split = probe.lastIndexOf("@");
    if (split < 1)
      throw new WaveError(`${quoted(probe)} is not a probe. Write it like tb.count@100 or tb.count@1.5us.`);
    return { name: probe.slice(0, split), when: probe.slice(split + 1) };
  });
  const timeline = new Timeline(
    tick,
    undefined,
    asked.map(({ when }) => when),
  );
  const points = asked.map(({ name, when }) => ({
    name,
    signal: probed(wave, signals, name),
    time: timeline.timeOf(when, 0),
    value: "",
  }));
  const waiting = points.toSorted((a, b) => Number(a.time < b.time) - Number(a.time > b.time));
  const scale = timeline.scaleOf(tick);
  const reading = new Reading(
    wave,
    points.map(({ signal }) => signal),
    { scale, keepsLetters: true },
  );
  const ending = await reading.run(open, () => {
    for (let point = waiting.at(-1); point && point.time < reading.until; point = waiting.at(-1)) {
      point.value = valueText(reading.valueOf(point.signal));
      waiting.pop();
    }
    return true;
  });
  const end = BigInt(ending?.time ?? 0);
  return {
    signals: variables.length,
    timescale,
    endTime: String(end),
    probes: points.map(({ name, time, value }) => ({ signal: name, time: timeline.inTicks(time), value })),
    duration: timeline.readable(end * BigInt(scale)),
    names: signals.map((signal) => nameWithin(signal, 0)),
    ...(ending?.cutOff !== undefined && { cutOff: ending.cutOff }),
  };
}

/** A bus by its name, or else one variable. */
function probed({ header, source }: Wave, signals: readonly Signal[], name: string): Signal {
  const buses = signals.filter(
    (signal) => signal.parts.length > 1 && `.${pathOf(signal)}`.endsWith(`.${name}`),
  );
  const inBuses = new Set(buses.flatMap(({ parts }) => parts.slice(1)));
  const variable = findVariable(
    header.variables.filter((each) => !inBuses.has(each)),
    name,
    source.name,
  );
  return buses.find(({ parts }) => parts[0] === variable) ?? { ...variable, parts: [variable] };
}
