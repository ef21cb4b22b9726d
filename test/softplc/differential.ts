/** Runs a program on random inputs both here, with OpenPLC v3's known defects, and on OpenPLC v3 itself. */
import { findInstallation } from "../../src/adapters/openplc/installation.js";
import { buildNative } from "../../src/adapters/openplc/native.js";
import { findDivergence } from "../../src/adapters/plc/divergence.js";
import { start } from "../../src/adapters/plc/embedded.js";
import { compile, Signals, UnknownSignal, type Signal } from "../../src/softplc/index.js";
import { adapterHost } from "../../src/runtime/process/adapter-host.js";
import { randomValue, type Dice } from "./random-programs.js";

export function prepare(text: string, dice: Dice, scans: number) {
  const { design, diagnostics } = compile([{ name: "program.st", text }]);
  const rejections = diagnostics.filter(({ kind }) => kind !== "warning");
  if (!design) throw new Error(rejections.map(({ span, message }) => `${span.line}: ${message}`).join("\n"));
  const signals = new Signals(design);
  const variables = design.controller.instances.flatMap(({ variable }) =>
    [...variable.type.fields.values()].map(
      ({ name, section }) => `${variable.name}.${name}${section === "step" ? ".X" : ""}`,
    ),
  );
  const all = variables.flatMap((name): Signal[] => {
    try {
      return [signals.find(name)];
    } catch (error) {
      if (error instanceof UnknownSignal) return [];
      throw error;
    }
  });
  const driven = all.filter(({ isInput }) => isInput);
  const changes = Array.from({ length: scans }, (_, scan) =>
    driven.flatMap((signal, input) =>
      scan > 0 && dice.below(3) > 0 ? [] : { scan, input, value: randomValue(signal, dice) },
    ),
  ).flat();
  const watched = [...signals.outputs(1000), ...all.filter(({ isInput }) => !isInput)];
  const trial = { scenario: { file: "random" }, driven, watched, stimulus: { changes, scans } };
  return { program: { design, files: 1, warnings: [], rejections }, trial };
}

export async function divergence(text: string, dice: Dice, scans: number, folder: string) {
  const { program, trial } = prepare(text, dice, scans);
  const { signal } = new AbortController();
  const host = adapterHost(folder, folder, { signal, onOutput: () => {} });
  const run = await buildNative(program, [trial], await findInstallation(host), host);
  return findDivergence(
    start(program.design, trial, "target").trace,
    await run(trial),
    trial.watched,
    signal,
  );
}
