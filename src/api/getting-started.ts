/** These bring the compiler and several parsers, so the library loads them only when they are called. */
import type { Imported, ImportOptions } from "./import/import.js";
import type { Initialised } from "./init/init.js";
import type { ProjectOptions } from "./project.js";

/** Writes a first `main.trellis` for what the folder holds. */
export async function init(options: Omit<ProjectOptions, "adapters"> = {}): Promise<Initialised> {
  return (await import("./init/init.js")).init(options);
}

/** Turns YAML and JSON settings for agents into a `.trellis` file. */
export async function importSettings(options: ImportOptions = {}): Promise<Imported> {
  return (await import("./import/import.js")).importSettings(options);
}
