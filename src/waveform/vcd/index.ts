// Every index that leads into this folder goes through here too. The bundler then keeps the reader in one piece,
// and calls between pieces are slow.
export type { Feed, OpenFeed } from "./feed.js";
export { readWave, type Wave } from "./header.js";
export { type Batch, batchCapacity, type Plan } from "./records.js";
export { Scanner } from "./scanner.js";
export { type Source, sourceOf, WaveError } from "./source.js";
export { NANOSECOND } from "./time.js";
export { Player } from "./player.js";
