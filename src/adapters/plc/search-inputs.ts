/** Which of a program's variables a search drives, and with what. */
import { constantsOf, isOf, NUMBERS, type Reach, rootOf } from "../../softplc/index.js";
import type { Design, Signal, Signals } from "../../softplc/index.js";
import type { Input, Value } from "../search/rig.js";
import { simulationOf } from "./embedded.js";
import { pickValue, probeOf } from "./probes.js";
import { distinct, type Suite } from "./suite.js";

const MOST_INPUTS = 1000;

/**
 * First the inputs and all else that only the outside writes. Driving a variable that the program may write too would hide
 * what the program does with it, so if a scenario drives any, a second list adds those.
 */
export function drivenSignals(signals: Signals, { cases }: Suite, reach: Reach): [Signal[], ...Signal[][]] {
  const isLeftAlone = ({ isInput, isConstant, place }: Signal): boolean =>
    isInput || (!isConstant && !reach.mayWrite(place));
  const memory = signals.memory(MOST_INPUTS).filter(({ place }) => reach.read.has(rootOf(place)));
  const forced = cases.flatMap(({ driven }) => driven);
  const declared = [...signals.inputs(MOST_INPUTS), ...signals.inputsOfPrograms(MOST_INPUTS)];
  const alone = [...declared, ...memory, ...forced].filter(isLeftAlone);
  return forced.every(isLeftAlone) ? [wholes(alone)] : [wholes(alone), wholes([...alone, ...forced])];
}

function wholes(signals: readonly Signal[]): Signal[] {
  const all = distinct(signals);
  return all.filter((each) => !all.some((whole) => whole !== each && each.storage.startsWith(whole.storage)));
}

export function inputsOf(driven: readonly Signal[], design: Design, { cases }: Suite, reach: Reach): Input[] {
  const initials = simulationOf(design, { driven, watched: [] }).powerUp().inputs;
  const constants = constantsOf(reach);
  return driven.map((signal, index) => {
    const { type, storage } = signal;
    const idle = initials[index] ?? 0;
    const given = cases
      .flatMap(({ scenario }) => scenario.driven.filter((each) => each.signal.storage === storage))
      .flatMap(({ changes }) => changes.slice(0, 100).map(({ value }) => value));
    const named = constants.filter(({ value, type: own }) => {
      if (isOf(type, "string")) return typeof value === "string" && value.length <= (type.capacity ?? 0);
      return isOf(type, ...NUMBERS, "bits")
        ? isOf(own, ...NUMBERS, "bits")
        : type.kind === "elementary" && isOf(own, type.family);
    });
    const notable = [...new Set<Value>([idle, ...given, ...named.map(({ value }) => value)])].filter(
      (value) => typeof value !== "number" || Number.isFinite(value),
    );
    return {
      probe: { ...probeOf(signal), heading: signal.isInput ? undefined : `${signal.name} :=` },
      idle,
      pick: (random, near) => pickValue(signal, near === undefined ? notable : [near], random) ?? idle,
    };
  });
}
