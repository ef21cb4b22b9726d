// Brings a fresh clone to where `npm start` and `npm test` work: programs, packages, the build.
import { join } from "node:path";
import { createInterface } from "node:readline/promises";
import { installPackages, isInstalled, run } from "./installing.js";

process.chdir(join(import.meta.dirname, ".."));

// The PLC example needs only Node.
const isForStart = process.argv.includes("--programs-optional");

const FOR_START = ["iverilog", "verilator", "yosys"];
const FOR_TESTS = [
  "make",
  "g++",
  "ghdl",
  "nextpnr-ice40",
  "icepack",
  "vcd2fst",
  "openFPGALoader",
  "chromium",
  "git",
  "ssh-keygen",
  "nvim",
];
const PROGRAMS = isForStart ? FOR_START : [...FOR_START, ...FOR_TESTS];

/** Where a package is not named after its program. @type {Record<string, Record<string, string>>} */
const PACKAGES = {
  iverilog: { brew: "icarus-verilog" },
  "g++": { dnf: "gcc-c++", brew: "gcc" },
  "nextpnr-ice40": { dnf: "nextpnr" },
  "ssh-keygen": { "apt-get": "openssh-client", dnf: "openssh", brew: "openssh" },
  nvim: { "apt-get": "neovim", dnf: "neovim", brew: "neovim" },
  icepack: { "apt-get": "fpga-icestorm", dnf: "icestorm", brew: "icestorm" },
  vcd2fst: { "apt-get": "gtkwave", dnf: "gtkwave", brew: "gtkwave" },
  openFPGALoader: { "apt-get": "openfpgaloader", brew: "openfpgaloader" },
};

/** @type {{ name: string, needsRoot: boolean, commands: (programs: string[]) => string[][] }[]} */
const MANAGERS = [
  {
    name: "apt-get",
    needsRoot: true,
    commands: (programs) => [
      ["apt-get", "update"],
      ["apt-get", "install", "--yes", "--no-install-recommends", ...programs],
    ],
  },
  { name: "dnf", needsRoot: true, commands: (programs) => [["dnf", "install", "--assumeyes", ...programs]] },
  { name: "brew", needsRoot: false, commands: (programs) => [["brew", "install", ...programs]] },
];

/** @param {string} message @returns {never} */
function stop(message) {
  console.error(message);
  process.exit(4);
}

async function agrees() {
  if (!process.stdin.isTTY) return true;
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await terminal.question("Install them? [y/N] ").catch(() => "");
  terminal.close();
  return /^y(?:es)?$/i.test(answer.trim());
}

/** @returns {Promise<string | undefined>} what is left for the user to do */
async function installPrograms() {
  const missing = PROGRAMS.filter((program) => !isInstalled(program));
  if (missing.length === 0) return undefined;
  const byHand = `Install ${missing.join(", ")}, then try again.`;
  const manager = MANAGERS.find(({ name }) => isInstalled(name));
  if (!manager) return byHand;
  const sudo = manager.needsRoot && process.getuid?.() !== 0 ? ["sudo"] : [];
  const packages = missing.map((program) => PACKAGES[program]?.[manager.name] ?? program);
  const commands = manager.commands(packages).map((command) => [...sudo, ...command]);
  console.log(`These programs are missing: ${missing.join(", ")}. Set-up installs them with:`);
  for (const command of commands) console.log(`  ${command.join(" ")}`);
  if (!(await agrees())) return byHand;
  // An unrelated package source may fail to update, so only the result counts.
  for (const command of commands) await run(command);
  return missing.every(isInstalled) ? undefined : `That did not work. ${byHand}`;
}

/** @returns {Promise<string | undefined>} what went wrong */
async function build() {
  if (!(await installPackages("."))) return "`npm ci` failed.";
  return (await run([process.execPath, "scripts/build.js"])) ? undefined : "The build failed.";
}

const programs = installPrograms();
// On a terminal, other output would bury its questions.
if (process.stdin.isTTY) await programs;
const [undone, failure] = await Promise.all([
  programs,
  process.argv.includes("--programs-only") ? undefined : build(),
]);
const problem = failure ?? (isForStart ? undefined : undone);
if (problem) stop(problem);
