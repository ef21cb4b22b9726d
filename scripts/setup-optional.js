// Adds what a plain set-up leaves out: the Temporal engine's packages, and the servers and linters of some tests.
import { existsSync, rmSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { installPackages, isInstalled, run } from "./installing.js";

process.chdir(join(import.meta.dirname, ".."));

const PINNED = "scripts/cluster";
const SCOPES = ["@aws-sdk", "@temporalio"];
/** The tests and the benchmarks look in its `bin`. */
const TOOLS = ".tools";
const CONDA_PACKAGES = {
  actionlint: "actionlint=1.7",
  shellcheck: "shellcheck",
  temporal: "temporalio-cli=1.7",
  weed: "seaweedfs=4",
};

/** As development dependencies, every install from a git URL would download them. */
async function packages() {
  if (!(await Promise.all([installPackages("."), installPackages(PINNED)])).every(Boolean)) return false;
  for (const scope of SCOPES) {
    rmSync(join("node_modules", scope), { recursive: true, force: true });
    symlinkSync(join("..", PINNED, "node_modules", scope), join("node_modules", scope));
  }
  return true;
}

async function programs() {
  const names = Object.keys(CONDA_PACKAGES);
  if (names.every((name) => isInstalled(name) || existsSync(join(TOOLS, "bin", name)))) return true;
  const manager = ["micromamba", "mamba", "conda"].find(isInstalled);
  if (!manager) console.error(`Install micromamba and try again, or put these on PATH: ${names.join(", ")}.`);
  const flags = [
    "--yes",
    "--quiet",
    "--prefix",
    resolve(TOOLS),
    "--override-channels",
    "--channel",
    "conda-forge",
  ];
  return manager !== undefined && run([manager, "create", ...flags, ...Object.values(CONDA_PACKAGES)]);
}

const parts = process.argv.includes("--packages-only") ? [packages] : [packages, programs];
if (!(await Promise.all(parts.map((install) => install()))).every(Boolean)) process.exit(4);
