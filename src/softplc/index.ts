export { checkSyntax, compile, type Design } from "./compile.js";
export { didYouMean, InvalidProject, type Diagnostic, type Source, type Span } from "./diagnostic.js";
export { findFaults, type Fault } from "./faults/index.js";
export { Reach } from "./faults/reach.js";
export { compareStates } from "./faults/states.js";
export { constantsOf, costOfScan, isClosed, unwrittenIn, valuesThatMatter } from "./faults/survey.js";
export type { Instruments, Point } from "./generate/index.js";
export { MAX_SOURCE_BYTES } from "./limits.js";
export { isOwn, rootOf, type Place } from "./model/program.js";
export {
  blockOf,
  boundsOf,
  isOf,
  NUMBERS,
  positionOf,
  TIMES,
  WHOLE,
  wholeValue,
  type Elementary,
  type Scalar,
} from "./model/types.js";
export { release } from "./release.js";
export { review } from "./review.js";
export { Signals, UnknownSignal, type Signal } from "./run/signals.js";
export { Simulation } from "./run/simulation.js";
export { ScanFault, type Remark, type Stimulus, type Stretch, type Trace } from "./run/trace.js";
export { formatReal } from "./support/text.js";
export {
  encodeText,
  inMilliseconds,
  readInteger,
  readReal,
  readString,
  readTime,
  writeDuration,
  writeString,
} from "./syntax/literals.js";
export { isGenerated } from "./syntax/texts.js";
export { DEFECTS } from "./target/defects.js";
