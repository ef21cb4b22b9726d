export type { Pace } from "./axis.js";
export { bindScenario, type BoundScenario, type Port } from "./bind.js";
export { compareTrace, type Difference, type Sample, type Trace } from "./compare.js";
export { drawDifference, STEPS_AFTER } from "./draw.js";
export { readScenario } from "./read.js";
export { MAX_FILE_BYTES, type Problem, type Result, type Scenario } from "./scenario.js";
export { entryAt, stretchesOf } from "./steps.js";
export { type Level, toBits } from "./value.js";
