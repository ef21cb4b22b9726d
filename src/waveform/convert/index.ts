export {
  asWaves,
  clockLaneOf,
  countsCycles,
  inCycles,
  type Input,
  optionsFor,
  OWN_CLOCK,
  type ScenarioFile,
} from "./compare-stepped.js";
export { DEFAULT_PERIOD, SteppedWave, valueOrThrow } from "./stepped-wave.js";
export {
  chosenVariables,
  type ConvertOptions,
  periodOf,
  scenarioOfWave,
  selectTracks,
} from "./to-scenario.js";
export { readVcdScenario, type VcdScenarioOptions } from "./vcd-scenario.js";
export { writeTable, writeWaveDrom } from "./write-steps.js";
export { copyWave } from "./write-vcd.js";
export { WaveError } from "../vcd/index.js";
