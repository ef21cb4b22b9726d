import { readFileSync, realpathSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { own, toText, toWords, type ValueRecord } from "../../plan/value.js";
import { Halt } from "../outcome.js";
import { statOf } from "../stat.js";

/** The packages whose name is not their program's. */
const PACKAGES: Readonly<Record<string, string>> = { tsc: "typescript", biome: "@biomejs/biome" };

export interface Installed {
  readonly path: string;
  readonly version: string;
}

export function readText(path: string): string {
  return new TextDecoder().decode(readFileSync(path));
}

export function folderOf(args: ValueRecord, root: string): string {
  return resolve(root, toText(args["folder"] ?? "."));
}

/** A folder and all above it, nearest first. */
export function upward(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...upward(dirname(folder))];
}

/** A program in `node_modules`, found as npm finds it. One that is only on PATH is not the project's. */
export function findInstalled(program: string, folder: string): Installed | undefined {
  const modules = upward(folder)
    .map((each) => join(each, "node_modules"))
    .find((each) => statOf(join(each, ".bin", program)));
  if (modules === undefined) return undefined;
  const path = join(modules, ".bin", program);
  // A link may lead into a package that is installed under another name. pnpm writes scripts, not links.
  const owner = /^.*\/node_modules\/(?:@[^/]+\/)?[^/.][^/]*(?=\/)/.exec(realpathSync(path))?.[0];
  const home = owner ?? join(modules, own(PACKAGES, program) ?? program);
  return { path, version: versionIn(home) ?? identityOf(path) };
}

export function requireInstalled(program: string, folder: string): Installed {
  const found = findInstalled(program, folder);
  if (found) return found;
  const name = own(PACKAGES, program) ?? program;
  const message = `No \`node_modules\` here or above holds \`${program}\`. Install the project's dependencies, or add it with: npm install --save-dev ${name}`;
  throw new Halt("error", `\`${program}\` is not installed`, [{ severity: "error", message }]);
}

export function isAtLeast({ version }: Installed, major: number, minor = 0): boolean {
  const [first = 0, second = 0] = /^(\d+)\.(\d+)/.exec(version)?.slice(1).map(Number) ?? [];
  return first > major || (first === major && second >= minor);
}

export function versionsOf(
  programs: readonly string[],
  args: ValueRecord,
  root: string,
): Record<string, string> {
  return Object.fromEntries(
    programs.flatMap((program) => {
      const found = findInstalled(program, folderOf(args, root));
      return found ? [[program, found.version]] : [];
    }),
  );
}

/** The project's own programs come before the machine's. */
export function searchPath(folder: string): string {
  const local = upward(folder).flatMap((each) => [join(each, "node_modules/.bin"), join(each, ".venv/bin")]);
  return [...local.filter(statOf), process.env["PATH"] ?? ""].join(delimiter);
}

export function findProgram(program: string, folder: string): string | undefined {
  const places = program.includes("/") ? [""] : searchPath(folder).split(delimiter);
  return places.map((place) => resolve(folder, place, program)).find((path) => statOf(path)?.isFile());
}

export function commandFacts(args: ValueRecord, root: string): Record<string, string> {
  const [program = ""] = toWords(args["command"] ?? null);
  const folder = folderOf(args, root);
  const path = findProgram(program, folder);
  if (path === undefined) return {};
  const installed = findInstalled(program, folder);
  return { [program]: installed?.path === path ? installed.version : identityOf(path) };
}

function versionIn(folder: string): string | undefined {
  try {
    const { version } = JSON.parse(readText(join(folder, "package.json"))) as { version?: unknown };
    return typeof version === "string" ? version : undefined;
  } catch {
    return undefined;
  }
}

function identityOf(path: string): string {
  const stats = statOf(path);
  return `${stats?.size} bytes of ${stats?.mtime.toISOString()}`;
}
