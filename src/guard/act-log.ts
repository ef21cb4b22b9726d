import type { Act, FileAct } from "./acts.js";
import { DiskView, isOwn } from "./disk-view.js";
import { Budget } from "./limits.js";
import { baseName, child, isDevice, parentOf, tidied } from "./paths.js";
import type { Disk, Operation, Rails, Ruling } from "./rails.js";
import { isKnown, SOME } from "./text.js";

export interface Touch {
  /** Whether a link at the end is followed. By default it is, except by a deletion. */
  readonly follow?: boolean;
  /** `all` that a folder holds, or the `folder` alone. By default the path is taken for a file. */
  readonly extent?: "all" | "folder";
  /** With `all`: the folder whose content arrives here. */
  readonly from?: string;
}

/** Collects the acts of one call. Paths come in absolute. */
export class ActLog {
  readonly acts: Act[] = [];
  readonly budget = new Budget();
  readonly disk: DiskView;

  constructor(
    readonly rails: Rails,
    disk: Disk,
    /** Resolving a path costs calls to the disk, so reads are left out if no rule is about them. */
    readonly wantsReads: boolean,
  ) {
    this.disk = new DiskView(disk);
  }

  add(act: Act): void {
    this.acts.push(act);
  }

  rule(ruling: Ruling): void {
    this.add({ kind: "ruled", ruling });
  }

  touch(operation: Operation, written: string, { follow, extent, from }: Touch = {}): void {
    if (operation === "read" && !this.wantsReads) return;
    const spelled = tidied(written);
    if (operation !== "delete" && isDevice(spelled)) return;
    const path = tidied(this.disk.resolve(written, { follow: follow ?? operation !== "delete" }));
    if (operation !== "delete" && isDevice(path)) return;
    const isAlias = spelled !== path && !written.includes("/..");
    const act: FileAct = { kind: "file", operation, path, ...(isAlias && { alias: spelled }) };
    if (baseName(path) === SOME) this.touchSome(act);
    else if (extent === "all") this.touchAll(act, from ?? path);
    else this.add({ ...act, isFolder: extent === "folder" });
  }

  private touchAll(act: FileAct, source: string): void {
    const kind = this.disk.kindOf(source);
    const isWhole = source === act.path && (kind === "folder" || kind === undefined) && isKnown(source);
    this.add({ ...act, isFolder: kind === "folder" && isOwn({ path: source }), isWhole });
    if (isOwn({ path: source })) this.touchEntries(act, source);
  }

  private touchSome(act: FileAct): void {
    const folder = parentOf(act.path);
    if (act.operation === "read") return;
    this.add(isKnown(folder) ? { ...act, path: folder, alias: undefined, isFolder: true } : act);
    this.touchEntries({ kind: "file", operation: act.operation, path: folder, isUnsure: true }, folder);
  }

  private touchEntries(act: FileAct, source: string): void {
    for (const entry of this.disk.entriesIn(source)) {
      const [path, alias] = [child(act.path, entry.path), act.alias && child(act.alias, entry.path)];
      if (isOwn(entry)) this.add({ ...act, path, alias, isFolder: entry.kind === "folder" });
    }
  }
}
