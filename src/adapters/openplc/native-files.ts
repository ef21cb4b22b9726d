/** The two files through which Trellis talks to the scan loop. `scan-loop.ts` describes them. */
import { closeSync, openSync, readSync } from "node:fs";
import { isOf, ScanFault, wholeValue, type Scalar, type Signal, type Stretch } from "../../softplc/index.js";
import type { Trial } from "../plc/embedded.js";
import { WATCHDOG_SECONDS } from "./scan-loop.js";

const STOPS: Readonly<Record<string, { rule: string; message: string }>> = {
  endless: { rule: "endless-scan", message: `On OpenPLC v3 a scan did not end within ${WATCHDOG_SECONDS} s` },
  division: { rule: "division-by-zero", message: "On OpenPLC v3 the program died of a division" },
};
const CRASH = { rule: "crash", message: "On OpenPLC v3 the program crashed" };

export function stimulusText({ driven, watched, stimulus }: Trial, ports: readonly Signal[]): string {
  const numbers = new Map(ports.map(({ storage }, index) => [storage, index]));
  const inputs = driven.map(({ storage }) => numbers.get(storage));
  return [
    [stimulus.scans, watched.length, ...watched.map(({ storage }) => numbers.get(storage))].join(" "),
    // Until its first change, an input is held at its initial value.
    ...inputs.map((port) => `0 ${port} =`),
    ...stimulus.changes.map(({ scan, input, value }) => `${scan} ${inputs[input]} ${encode(value)}`),
  ].join("\n");
}

function encode(value: Scalar): string {
  if (typeof value === "string") return `s${Buffer.from(value, "latin1").toString("hex")}`;
  return Object.is(value, -0) ? "-0" : String(typeof value === "boolean" ? Number(value) : value);
}

function decode(text: string, { type, place }: Signal): Scalar {
  if (place.kind === "bit") return ((BigInt(text) >> BigInt(place.index)) & 1n) === 1n;
  if (type.kind === "enum" || isOf(type, "time", "tod")) return Number(text);
  if (type.family === "string") return Buffer.from(text.slice(1), "hex").toString("latin1");
  if (type.family === "real") return Number(text.replace("inf", "Infinity"));
  if (type.family === "date" || type.family === "dt") return BigInt(text);
  return wholeValue(type.family === "signed" ? BigInt.asIntN(type.width, BigInt(text)) : BigInt(text), type);
}

export function* readTrace(file: string, { watched, stimulus }: Trial): Generator<Stretch> {
  let open: Omit<Stretch, "to"> | undefined;
  for (const line of linesOf(file)) {
    const [first, ...rest] = line.split(" ");
    const to = first === "end" ? stimulus.scans : Number(first === "stop" ? rest[0] : first);
    if (open && to > open.from) yield { ...open, to };
    if (first === "end") return;
    if (first === "stop") throw new ScanFault({ ...(STOPS[rest[1] ?? ""] ?? CRASH), scan: to });
    open = { from: to, values: watched.map((signal, index) => decode(rest[index] ?? "", signal)) };
  }
  throw new Error("the scan loop's trace has no end");
}

/** Synchronous, as a trace is, and never the whole file at once. */
function* linesOf(file: string): Generator<string> {
  const descriptor = openSync(file, "r");
  const chunk = Buffer.alloc(1 << 16);
  try {
    let unfinished = "";
    for (let length; (length = readSync(descriptor, chunk)) > 0;) {
      const lines = (unfinished + chunk.toString("latin1", 0, length)).split("\n");
      unfinished = lines.pop() ?? "";
      yield* lines.filter((line) => line !== "");
    }
  } finally {
    closeSync(descriptor);
  }
}
