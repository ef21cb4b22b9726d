import { existsSync } from "node:fs";
import { join } from "node:path";
import { findProgram } from "../../src/runtime/process/tools.js";
import { REPOSITORY } from "./project.js";

/** Whether tests must be skipped for want of what `npm run setup:optional` installs. */
export function lacks(...needs: string[]): boolean {
  const missing = needs.filter((name) =>
    name.startsWith("@")
      ? !existsSync(join(REPOSITORY, "node_modules", name))
      : !findProgram(name, REPOSITORY),
  );
  if (missing.length > 0 && process.env["TRELLIS_OPTIONAL"] === "required")
    throw new Error(`Missing: ${missing.join(", ")}`);
  return missing.length > 0;
}
