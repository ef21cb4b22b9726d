export { compile, type Compilation, type Design } from "./compile.js";
export { InvalidProject, type Diagnostic, type Source, type Span } from "./diagnostic.js";
export type { Wiring } from "./generate/index.js";
export { MAX_SOURCE_BYTES } from "./limits.js";
export type { Address } from "./model/address.js";
export { isOwn, type Place, type Variable } from "./model/program.js";
export {
  blockOf,
  boundsOf,
  isOf,
  NUMBERS,
  TIMES,
  WHOLE,
  wholeValue,
  type Elementary,
  type Scalar,
  type Type,
} from "./model/types.js";
export { release } from "./release.js";
export { review } from "./review.js";
export { Signals, UnknownSignal, type Signal } from "./run/signals.js";
export { Simulation } from "./run/simulation.js";
export { ScanFault, type Change, type Remark, type Stimulus, type Stretch, type Trace } from "./run/trace.js";
export { formatReal } from "./support/text.js";
export {
  encodeText,
  inMilliseconds,
  readInteger,
  readReal,
  readString,
  readTime,
  writeDuration,
} from "./syntax/literals.js";
export { isGenerated } from "./syntax/texts.js";
export type { Settings } from "./target/arrange.js";
export { DEFECTS } from "./target/defects.js";
