import { own } from "../../plan/value.js";
import type { Command } from "../../plan/plan.js";

export type Started = Pick<Command, "programs" | "scripts" | "laterScripts">;

const BUILTINS = new Set(
  `. : [ alias break cd command continue echo eval exec exit export false getopts hash kill local printf pwd
   read readonly return set shift test times trap true type ulimit umask unalias unset wait`.split(/\s+/),
);

const MAKEFILES = ["GNUmakefile", "makefile", "Makefile"];

/** Programs that take their commands from a file in their folder. */
const RECIPES: Readonly<Record<string, readonly string[]>> = {
  make: MAKEFILES,
  gmake: MAKEFILES,
  npm: ["package.json"],
  pnpm: ["package.json"],
  yarn: ["package.json"],
  just: ["justfile", "Justfile", ".justfile"],
  task: ["Taskfile.yml", "Taskfile.yaml"],
};

const MAX_FOLDERS = 32;

/** Collects what a command starts, in the order written. Which of the files exist is for the run to see. */
export class StartedFiles {
  private readonly programs = new Set<string>();
  private readonly scripts = new Set<string>();
  private readonly laterScripts = new Set<string>();
  private readonly functions = new Set<string>();
  /** A `cd` may stand in a branch or a subshell, so every folder so far remains possible. */
  private folders = [""];
  private mayHaveWritten = false;
  private runsProgram = false;

  /** `args` are `undefined` where they are not written out. */
  program(name: string, args: readonly (string | undefined)[], inShell: boolean): void {
    const after = (option: string): string[] =>
      args.flatMap((arg, at) => (args[at - 1] === option && arg) || []);
    if (name === "cd") this.folders = this.within(args.slice(-1).filter((arg) => arg !== undefined));
    if (this.functions.has(name) || (inShell && BUILTINS.has(name))) return;
    this.runsProgram = true;
    if (name.includes("/")) return this.script(name);
    this.programs.add(name);
    const recipes = own(RECIPES, name);
    const folders = this.within([...after("-C"), ...after("--prefix")]);
    for (const file of recipes ? [...recipes, ...after("-f")] : []) this.script(file, folders);
  }

  script(path: string, folders = this.folders): void {
    const found = this.mayHaveWritten ? this.laterScripts : this.scripts;
    for (const folder of folders) found.add(joined(folder, path));
  }

  defineFunction(name: string): void {
    this.functions.add(name);
  }

  /** What follows a program or a redirection may have been made by it, as in `cc -o t t.c && ./t`. */
  endCommand(redirects: boolean): void {
    this.mayHaveWritten ||= this.runsProgram || redirects;
  }

  get names(): Started {
    return {
      programs: [...this.programs],
      scripts: [...this.scripts],
      laterScripts: [...this.laterScripts].filter((path) => !this.scripts.has(path)),
    };
  }

  private within(inner: readonly string[]): string[] {
    const entered = inner.flatMap((name) => this.folders.map((folder) => joined(folder, name)));
    return [...new Set([...this.folders, ...entered])].slice(0, MAX_FOLDERS);
  }
}

function joined(folder: string, path: string): string {
  return folder === "" || path.startsWith("/") ? path : `${folder}/${path}`;
}
