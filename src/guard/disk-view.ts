import { LIMITS, PastLimit } from "./limits.js";
import { child, parentOf } from "./paths.js";
import type { Disk } from "./rails.js";
import { isKnown, UNKNOWN } from "./text.js";

export type Kind = ReturnType<Disk["kindOf"]>;

export interface Entry {
  /** From the folder that was listed. */
  readonly path: string;
  readonly kind: Kind;
}

/** The disk as one call would find it, with the folders and links that the call has made so far. */
export class DiskView {
  private readonly kinds = new Map<string, Kind>();
  private readonly links = new Map<string, string>();
  private listed = 0;

  constructor(private readonly disk: Disk) {}

  kindOf(path: string): Kind {
    if (!isKnown(path)) return undefined;
    if (!this.kinds.has(path)) this.kinds.set(path, this.disk.kindOf(path));
    return this.kinds.get(path);
  }

  addFolder(path: string): void {
    for (let at = path; at.startsWith("/") && isKnown(at) && !this.kindOf(at); at = parentOf(at))
      this.kinds.set(at, "folder");
  }

  addLink(path: string, target: string): void {
    this.kinds.set(path, "link");
    this.links.set(path, target);
  }

  /** Where an absolute path leads. As in the kernel, `..` leaves the folder that a link led to. */
  resolve(path: string, { follow = true } = {}): string {
    if (!path.startsWith("/")) return path;
    const names = path.split("/").reverse();
    let at = "/";
    let links = 0;
    for (let name = names.pop(); name !== undefined; name = names.pop()) {
      if (name === "" || name === ".") continue;
      if (!isKnown(name)) return [child(at, name), ...names.reverse()].join("/");
      const next = name === ".." ? parentOf(at) : child(at, name);
      if (next.length > LIMITS.path) throw new PastLimit("path", "characters in a path");
      if ((follow || names.length > 0) && this.kindOf(next) === "link") {
        if (++links > LIMITS.links) throw new PastLimit("links", "links in a path");
        const target = this.links.get(next) ?? this.disk.targetOf(next);
        if (target.startsWith(UNKNOWN)) return [target, ...names.reverse()].join("/");
        names.push(...target.split("/").reverse());
        if (target.startsWith("/")) at = "/";
      } else at = next;
    }
    return at;
  }

  /** Sorted. Past the limit, one unknown name stands for all. */
  namesIn(folder: string): readonly string[] {
    if (this.kindOf(folder) !== "folder" || this.disk.kindOf(folder) !== "folder") return [];
    if (this.listed > LIMITS.names) return [UNKNOWN];
    const names = this.disk.namesIn(folder);
    return (this.listed += names.length) > LIMITS.names ? [UNKNOWN] : names.toSorted();
  }

  /** All below a folder, nearest first, through no link. */
  entriesIn(folder: string, enters: (entry: Entry) => boolean = isOwn): Entry[] {
    const entries: Entry[] = [];
    const prefixes = [""];
    for (const prefix of prefixes)
      for (const name of this.namesIn(prefix === "" ? folder : child(folder, prefix.slice(0, -1)))) {
        const entry = { path: prefix + name, kind: this.kindOf(child(folder, prefix + name)) };
        entries.push(entry);
        if (entry.kind === "folder" && enters(entry)) prefixes.push(`${entry.path}/`);
      }
    return entries;
  }
}

/** Installed packages and git's store are huge, and what they hold is not the project's. */
export function isOwn({ path }: Pick<Entry, "path">): boolean {
  return !/(?:^|\/)(?:node_modules|\.git|\.venv)$/.test(path);
}
