export type { Pace } from "./axis.js";
export { bindScenario, type BoundScenario, commentHint, type Port, withDrivenSides } from "./bind.js";
export { compareTrace, type Difference, type Sample, type Trace } from "./compare.js";
export {
  drawDifference,
  inputsToShow,
  layOut,
  type Row,
  STEPS_AFTER,
  STEPS_BEFORE,
  stepsAround,
} from "./draw.js";
export { EdgeMatcher } from "./edges.js";
export { readScenario } from "./read.js";
export {
  attempt,
  type Cell,
  MAX_FILE_BYTES,
  type Problem,
  quoted,
  refuse,
  refuseDoubtfulComma,
  remembering,
  type Result,
  type Scenario,
  type Track,
} from "./scenario.js";
export { entryAt, stretchesOf } from "./steps.js";
export { type Level, parseWhole, toBits } from "./value.js";
