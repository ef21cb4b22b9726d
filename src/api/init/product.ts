import type { Block } from "../import/layout.js";

/** One thing that a project makes. Each gets a workflow of its own. */
export interface Product {
  readonly kind: "rtl" | "plc" | "web" | "python";
  readonly name: string;
  /** As in "Verilog with the top `uart`". */
  readonly summary: string;
  readonly blocks: readonly Block[];
  /** Globs of the files that say what is right. */
  readonly expectations: readonly string[];
  /** A design with nothing to check it against gets its first scenario here. */
  readonly firstScenario?: string | undefined;
  /** What the user must look at or supply. */
  readonly advice: readonly string[];
}
