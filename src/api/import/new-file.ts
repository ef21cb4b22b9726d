import { lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { DiagnosticData } from "../../compiler/diagnostics/diagnostic.js";
import { TrellisError, unlessMissing } from "../../runtime/problem.js";
import { checkProject } from "../compile.js";
import { adaptersOf } from "../project.js";

/** `remedy` says how to get past the file that is there. */
export function refuseToReplace(path: string, remedy: string): void {
  if (unlessMissing(() => lstatSync(path)))
    throw new TrellisError("invalid", `${path} exists already. ${remedy}`);
}

/** Compiles text as if it stood at `path`, and gives its warnings. */
export function checkNewFile(path: string, text: string): DiagnosticData[] {
  const signatures = adaptersOf({}).map(({ signature }) => signature);
  const diagnostics = checkProject({ root: dirname(path), name: basename(path) }, signatures, text);
  const error = diagnostics.find(({ severity }) => severity === "error");
  if (error)
    throw new TrellisError(
      "invalid",
      `Nothing was written, since line ${error.line} would not compile: ${error.message}.`,
    );
  return diagnostics;
}

export function writeNewFile(path: string, text: string, { replace = false } = {}): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { flag: replace ? "w" : "wx" });
}
