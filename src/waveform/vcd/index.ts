export type { Feed, OpenFeed } from "./feed.js";
export { readWave, type Wave } from "./header.js";
export { type Batch, batchCapacity, type Plan } from "./records.js";
export { Scanner } from "./scanner.js";
export { type Source, sourceOf, WaveError } from "./source.js";
export { NANOSECOND } from "./time.js";
