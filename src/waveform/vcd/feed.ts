import type { Wave } from "./header.js";
import type { Batch, Plan } from "./records.js";

/** The batches of one file, wherever they are scanned. A batch is good until the next is asked for. */
export interface Feed {
  next(): Promise<Batch>;
  close(): Promise<void>;
}

export type OpenFeed = (wave: Wave, plan: Plan) => Feed;
