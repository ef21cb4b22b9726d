export type { Pace } from "./axis.js";
export { bindScenario, type BoundScenario, commentHint, type Port, withDrivenSides } from "./bind.js";
export { booleanNamed } from "./booleans.js";
export { forEachRow, refuseSwallowedRows, splitLine, withDelimiters } from "./csv.js";
export { refuseDoubtfulMark } from "./decimal-mark.js";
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
export { type Extent, extentOf } from "./extent.js";
export { isOwnerFile, isScenarioFile, isSpreadsheetFile, isTableFile } from "./file-kinds.js";
export { readScenario, readScenarioFile } from "./read.js";
export {
  cellName,
  type Field,
  fieldAt,
  isRow,
  namingCell,
  NOT_UTF8,
  type TableRow,
  singleSpaced,
  MAYBE_ERROR,
  SPREADSHEET_ERROR,
  trusted,
} from "./rows.js";
export {
  attempt,
  type Cell,
  MAX_FILE_BYTES,
  type Place,
  type Problem,
  quoted,
  refuse,
  refuseFile,
  remembering,
  type Result,
  type Scenario,
  type Track,
} from "./scenario.js";
export { entryAt, stretchesOf } from "./steps.js";
export { textOf } from "./text.js";
export { describeRequirement, idsOf, isLabel, isNumberedId, isRequirementId } from "./title.js";
export { type Level, parseWhole, refuseDate, toBits, withoutExponent } from "./value.js";
