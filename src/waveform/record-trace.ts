import type { BoundScenario, Signal } from "./bind.js";
import type { Trace } from "./compare.js";
import type { SignalSource } from "./recording.js";
import { entryAt } from "./steps.js";
import { formatBits, radixOf, toBits } from "./value.js";

/**
 * A scenario and its trace, ready to be recorded. In the steps of `sparse` a bench samples an output
 * only while it is checked, so nothing is known of it otherwise.
 */
export function signalsOfTrace(
  { inputs, outputs }: BoundScenario,
  trace: Trace | undefined,
  sparse: { readonly from: number; readonly to: number },
): SignalSource[] {
  const reached = trace?.steps ?? 0;
  const edges = [sparse.from, sparse.to, reached].sort((a, b) => a - b).map((step) => ({ step }));
  const output = (signal: Signal): SignalSource => {
    const { port, changes } = signal;
    const samples = trace?.samples.get(port.name) ?? [];
    const seenAt = (step: number): string | undefined => {
      const isUnsampled = step >= sparse.from && step < sparse.to && statedAt(signal, step) === undefined;
      return step >= reached || isUnsampled ? undefined : entryAt(samples, step)?.bits;
    };
    const spell = spellingOf(signal);
    return {
      name: port.name,
      isBit: port.width === 1,
      changes: [changes, samples, edges],
      expectedAt: (step) => spell(statedAt(signal, step)),
      actualAt: (step) => spell(seenAt(step)),
      isWrongAt: (step) => {
        const [stated, seen] = [statedAt(signal, step), seenAt(step)];
        return stated !== undefined && seen !== undefined && stated !== seen;
      },
    };
  };
  const input = (signal: Signal): SignalSource => {
    const spell = spellingOf(signal);
    return {
      name: signal.port.name,
      isBit: signal.port.width === 1,
      changes: [signal.changes],
      actualAt: (step) => spell(statedAt(signal, step) ?? "z"),
    };
  };
  return [...inputs.map(input), ...outputs.map(output)];
}

function statedAt({ port, changes }: Signal, step: number): string | undefined {
  const level = entryAt(changes, step)?.level ?? "x";
  return level === "x" ? undefined : toBits(level, port.width);
}

/** Writes all values of a signal as its column does. */
function spellingOf({ changes }: Signal): (bits: string | undefined) => string | null {
  const radix = radixOf(changes.find(({ cell }) => radixOf(cell.text) !== 10)?.cell.text ?? "");
  const isSigned = radix === 10 && changes.some(({ cell }) => /^[-\u2212]\d/.test(cell.text));
  return (bits) => {
    if (bits === undefined) return null;
    return isSigned && /^[01]{2,}$/.test(bits)
      ? String(BigInt.asIntN(bits.length, BigInt(`0b${bits}`)))
      : formatBits(bits, radix);
  };
}
