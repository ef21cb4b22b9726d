export {
  describeWaveMismatch,
  drawWaveMismatch,
  type WaveComparison,
  type WaveMismatch,
  type WaveOptions,
} from "../../waveform/diff/index.js";
export { WaveError } from "../../waveform/vcd/index.js";
export { compareWaveFiles } from "./compare.js";
export type { WaveHost } from "./fst.js";
