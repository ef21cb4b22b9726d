// Writes two VCDs that hold the same values in different bytes, as two simulators would.
import { closeSync, openSync, writeSync } from "node:fs";

/** A width, and how many of a module's signals have it. 0 is a real, of which every tenth module has one. */
const SHAPE = [
  [1, 26],
  [2, 3],
  [4, 4],
  [5, 2],
  [8, 5],
  [16, 3],
  [32, 5],
  [64, 1],
  [128, 1],
  [0, 1],
];
const MODULES = 40;
const ZERO = 48;
const FLOATING = 122;

let state = 1;
/** Xorshift, so that every run writes the same files. */
function random() {
  state ^= state << 13;
  state ^= state >>> 17;
  state ^= state << 5;
  return state;
}

/** @param {number} index @param {number} first the lowest character code @returns {string} */
function idOf(index, first) {
  const letters = 127 - first;
  return (
    String.fromCharCode(first + (index % letters)) +
    (index < letters ? "" : idOf(Math.floor(index / letters) - 1, first))
  );
}

class Output {
  bytes = Buffer.alloc(1 << 22);
  length = 0;
  size = 0;

  /** @param {string} path */
  constructor(path) {
    this.file = openSync(path, "w");
  }

  /** @param {string} text */
  text(text) {
    for (let at = 0; at < text.length; at++) this.bytes[this.length++] = text.charCodeAt(at);
  }

  /** @param {Signal} signal @param {string} id @param {boolean} shortens */
  change({ width, digits, real }, id, shortens) {
    if (width === 0) this.text(`r${real} `);
    if (width > 1) this.text("b");
    let at = 0;
    if (shortens) while (at < width - 1 && digits[at] === ZERO) at++;
    for (; at < width; at++) this.bytes[this.length++] = digits[at] ?? 0;
    if (width > 1) this.text(" ");
    this.text(id);
    this.bytes[this.length++] = 10;
  }

  flush() {
    for (let done = 0; done < this.length;)
      done += writeSync(this.file, this.bytes, done, this.length - done);
    this.size += this.length;
    this.length = 0;
  }
}

/** @typedef {ReturnType<typeof makeSignals>[number]} Signal */
function makeSignals() {
  const widths = SHAPE.flatMap(([width = 1, count = 0]) => Array.from({ length: count }, () => width));
  const all = Array.from({ length: MODULES }, (_, module) =>
    widths
      .filter((width) => width > 0 || module % 10 === 0)
      .map((width, index) => ({ module, width, name: `s${index}` })),
  ).flat();
  return all.map((signal, index) => ({
    module: signal.module,
    name: signal.name,
    width: signal.width,
    ids: /** @type {[string, string]} */ ([idOf(index + 1, 33), idOf(all.length - index + 300, 48)]),
    digits: new Uint8Array(signal.width).fill(48),
    real: 0,
    /** A shared bus, which is let go after each value. */
    floats: signal.width > 0 && index % 23 === 0,
    /** A few signals change in most cycles, and most in few. */
    odds: (2 << ((random() >>> 0) % 7)) - 1,
    /** Counters and addresses leave their upper bits alone. */
    active: random() % 3 === 0 ? Math.ceil(signal.width / 2) : signal.width,
  }));
}

/** @param {Signal} signal */
function step(signal) {
  const { width, digits, active } = signal;
  if (width === 0) signal.real = Number((random() / 2 ** 30).toPrecision(16));
  else if (signal.floats && digits[0] !== FLOATING) {
    digits.fill(FLOATING);
    return;
  } else if (signal.floats) digits.fill(ZERO);
  else digits[width - 1] = (digits[width - 1] ?? 0) ^ 1;
  for (let bit = 1, word = random(); bit < active; bit++, word = bit % 32 === 0 ? random() : word >> 1)
    digits[width - 1 - bit] = 48 + (word & 1);
}

/** @param {Signal[]} signals @param {0 | 1} side */
function header(signals, side) {
  const root = side === 0 ? ["tb"] : ["TOP", "tb"];
  const modules = Array.from({ length: MODULES }, (_, module) => {
    const own = signals.filter((signal) => signal.module === module);
    const lines = own.map(({ width, ids, name }) =>
      width === 0
        ? `$var real 64 ${ids[side]} ${name} $end`
        : `$var wire ${width} ${ids[side]} ${name}${width > 1 ? ` [${width - 1}:0]` : ""} $end`,
    );
    return [`$scope module u${module} $end`, "$var wire 1 ! clk $end", ...lines, "$upscope $end"];
  });
  const scopes = [
    root.map((name) => `$scope module ${name} $end`),
    ...modules,
    root.map(() => "$upscope $end"),
  ];
  return [`$timescale ${side === 0 ? "1ns" : "1ps"} $end`, ...scopes.flat(), "$enddefinitions $end\n"].join(
    "\n",
  );
}

/**
 * The second file has other id codes, a wrapper scope, a finer timescale, the changes of a timestamp in the
 * opposite order, and no shortened vectors. Together they have twice `bytes`.
 * @param {string} expectedPath @param {string} actualPath @param {number} bytes
 */
export function writeWavePair(expectedPath, actualPath, bytes) {
  state = 1;
  const signals = makeSignals();
  const [expected, actual] = [new Output(expectedPath), new Output(actualPath)];
  expected.text(header(signals, 0));
  actual.text(header(signals, 1));
  let changes = 0;
  for (let cycle = 0; expected.size + actual.size < bytes * 2; cycle++) {
    const changed = signals.filter(({ odds }) => cycle === 0 || (random() & odds) === 0);
    for (const signal of changed) step(signal);
    expected.text(`#${cycle * 10}\n1!\n`);
    for (const signal of changed) expected.change(signal, signal.ids[0], true);
    expected.text(`#${cycle * 10 + 5}\n0!\n`);
    actual.text(`#${cycle * 10_000}\n`);
    for (const signal of changed.reverse()) actual.change(signal, signal.ids[1], false);
    actual.text(`1!\n#${cycle * 10_000 + 5000}\n0!\n`);
    changes += changed.length + 2;
    if (actual.length > 1 << 20) for (const output of [expected, actual]) output.flush();
  }
  for (const { file } of [expected, actual]) closeSync(file);
  return { signals: signals.length + 1, changes, sizes: [expected.size, actual.size] };
}
