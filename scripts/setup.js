// Brings a fresh clone to where `npm start` and `npm test` work: programs, packages, the build.
import { spawnSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline/promises";

process.chdir(join(import.meta.dirname, ".."));

const PROGRAMS = ["iverilog", "verilator", "yosys"];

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
  {
    name: "brew",
    needsRoot: false,
    commands: (programs) => [
      ["brew", "install", ...programs.map((name) => name.replace("iverilog", "icarus-verilog"))],
    ],
  },
];

/** @param {string} program */
function isInstalled(program) {
  return (process.env["PATH"] ?? "").split(delimiter).some((folder) => existsSync(join(folder, program)));
}

/** @param {string} message @returns {never} */
function stop(message) {
  console.error(message);
  process.exit(4);
}

/** @param {string[]} command */
function run([program = "", ...args]) {
  return spawnSync(program, args, { stdio: "inherit" }).status === 0;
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
  const commands = manager.commands(missing).map((command) => [...sudo, ...command]);
  console.log(`These programs are missing: ${missing.join(", ")}. Set-up installs them with:`);
  for (const command of commands) console.log(`  ${command.join(" ")}`);
  if (!(await agrees())) return byHand;
  // An unrelated package source may fail to update, so only the result counts.
  for (const command of commands) run(command);
  return missing.every(isInstalled) ? undefined : `That did not work. ${byHand}`;
}

function installPackages() {
  const installed = statSync("node_modules/.package-lock.json", { throwIfNoEntry: false });
  if (installed && installed.mtimeMs >= statSync("package-lock.json").mtimeMs) return;
  if (!run(["npm", "ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]))
    stop("`npm ci` failed.");
}

const undone = await installPrograms();
// The PLC example needs only Node.
if (undone && !process.argv.includes("--programs-optional")) stop(undone);
installPackages();
if (!run([process.execPath, "scripts/build.js"])) stop("The build failed.");
