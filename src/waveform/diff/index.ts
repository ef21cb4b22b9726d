export { compareWaves } from "./compare.js";
export { describeWaveMismatch, drawWaveMismatch } from "./describe.js";
export type { WaveComparison, WaveExcerpt, WaveMismatch, WaveOptions } from "./options.js";
export { WaveError } from "../vcd/index.js";
