import { spawn } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";

/** @param {string} program */
export function isInstalled(program) {
  return (process.env["PATH"] ?? "").split(delimiter).some((folder) => existsSync(join(folder, program)));
}

/** @param {string[]} command @returns {Promise<boolean>} */
export function run([program = "", ...args]) {
  return new Promise((resolve) => {
    spawn(program, args, { stdio: "inherit" })
      .on("error", () => resolve(false))
      .on("exit", (code) => resolve(code === 0));
  });
}

/** Does nothing while they are newer than their lock file. @param {string} folder */
export async function installPackages(folder) {
  const installed = statSync(join(folder, "node_modules/.package-lock.json"), { throwIfNoEntry: false });
  if (installed && installed.mtimeMs >= statSync(join(folder, "package-lock.json")).mtimeMs) return true;
  return run([
    "npm",
    "ci",
    "--prefix",
    folder,
    "--include=dev",
    "--ignore-scripts",
    "--no-audit",
    "--no-fund",
  ]);
}
