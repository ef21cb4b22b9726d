/** Word splitting and file name expansion. */
import { matcherFor } from "../../plan/globs.js";
import { child } from "../paths.js";
import { fits, isKnown } from "../text.js";
import type { Shell } from "./shell.js";

interface Field {
  text: string;
  /** The same, with a backslash before each character that was quoted and would be a wildcard. */
  pattern: string;
  isWild: boolean;
}

/** The arguments that one word becomes, built piece by piece. */
export class Fields {
  private readonly fields: Field[] = [];
  private open: Field | undefined;

  constructor(private readonly shell: Shell) {}

  add(text: string): void {
    this.append(text, text.replace(/[*?[\]{}()|\\!]/g, "\\$&"), false);
  }

  addWildcard(text: string): void {
    this.append(text, text, true);
  }

  addValues(values: readonly string[], isQuoted: boolean): void {
    for (const [index, piece] of (isQuoted ? values : values.join(" ").split(/[ \t\n]+/)).entries()) {
      if (index > 0) this.open = undefined;
      if (!isQuoted && /[*?]/.test(piece)) this.addWildcard(piece);
      else if (isQuoted || piece !== "") this.add(piece);
    }
  }

  /** As in Bash, a glob that matches nothing stays as it is. */
  finish(): string[] {
    return this.fields.flatMap(({ text, pattern, isWild }) => {
      const matches = isWild && isKnown(text) && !this.shell.isRemote ? expandGlob(pattern, this.shell) : [];
      return matches.length > 0 ? matches : [text];
    });
  }

  private append(text: string, pattern: string, isWild: boolean): void {
    this.shell.log.budget.spend(this.open ? 0 : 1, text.length);
    if (!this.open) this.fields.push((this.open = { text: "", pattern: "", isWild }));
    this.open.text += text;
    this.open.pattern += pattern;
    this.open.isWild ||= isWild;
  }
}

function expandGlob(pattern: string, shell: Shell): string[] {
  const { disk } = shell.log;
  const inside = (folder: string, name: string): string => (folder === "" ? name : child(folder, name));
  const parts = pattern.split("/");
  let paths = [pattern.startsWith("/") ? "/" : ""];
  for (const [index, part] of parts.entries()) {
    const namesIn = (folder: string): readonly string[] => {
      if (!/[*?[(]/.test(part.replace(/\\./gs, ""))) return [part.replace(/\\(.)/gs, "$1")];
      const real = shell.realPathOf(folder);
      // zsh, which agents use too, always lets `**/` go to any depth.
      if (part === "**" && index < parts.length - 1) {
        const isVisible = ({ path }: { path: string }): boolean => !/(?:^|\/)(?:\.|node_modules$)/.test(path);
        const folders = disk
          .entriesIn(real, isVisible)
          .filter((each) => each.kind !== "file" && isVisible(each));
        return ["", ...folders.map(({ path }) => path)];
      }
      const isShown = (name: string): boolean => !name.startsWith(".") || part.startsWith(".");
      return disk.namesIn(real).filter((name) => !isKnown(name) || (isShown(name) && isNamed(part, name)));
    };
    paths = paths.flatMap((folder) =>
      (isKnown(folder) ? namesIn(folder) : [""]).map((name) => inside(folder, name)),
    );
  }
  const exists = (path: string): boolean =>
    path.endsWith("/")
      ? shell.kindOf(path) === "folder"
      : shell.kindOf(path, { follow: false }) !== undefined;
  return paths.filter((path) => !isKnown(path) || exists(path));
}

/** Whether a shell pattern matches one name. */
export function isNamed(pattern: string, name: string): boolean {
  if (!/[?[(\\]/.test(pattern)) return fits(pattern, name);
  // A regular expression with many stars can take very long to fail.
  return pattern.length > 200 || pattern.split("*").length > 6 || matcherFor(pattern)(name);
}
