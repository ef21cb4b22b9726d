import { dirname, join } from "node:path";
import { TrellisError, unlessUnreadable } from "../../api/authoring/files.js";
import type { Unsaved } from "../../api/compile.js";
import { isSourceFile, MAIN_FILE, nearestRoot, sourcesUnder } from "../../api/project.js";
import { Project, type View } from "./project.js";

export interface OpenFile {
  readonly text: string;
  /** The editor takes it for Trellis, whatever its name. */
  readonly isTrellis: boolean;
}

/** The open files, by absolute path, and the projects that they belong to. */
export class Workspace {
  folders: readonly string[] = [];
  private readonly open = new Map<string, OpenFile>();
  private projects = new Map<string, Project>();
  private readonly outdated = new WeakSet<Project>();

  set(path: string, file: OpenFile): void {
    this.open.set(path, file);
  }

  close(path: string): void {
    this.open.delete(path);
  }

  /** Globs may match other files now. */
  diskChanged(): void {
    for (const project of this.projects.values()) this.outdated.add(project);
  }

  get unsaved(): Unsaved {
    return new Map([...this.open].map(([path, { text }]) => [path, text]));
  }

  isSource(path: string): boolean {
    return isSourceFile(path) || this.open.get(path)?.isTrellis === true;
  }

  /** The projects of the open files. All others are forgotten. */
  active(): Project[] {
    const found = new Map<string, Project>();
    const active = this.projectsOf([...this.open.keys()], found);
    this.projects = found;
    return active;
  }

  /** Those of the open files, and of every source in the workspace's folders. */
  all(): Project[] {
    const stored = this.folders.flatMap((folder) =>
      (unlessUnreadable(() => sourcesUnder(folder)) ?? []).map((file) => join(folder, file)),
    );
    return this.projectsOf([...new Set([...this.open.keys(), ...stored])], new Map());
  }

  /** A file that several projects import is seen through its nearest. */
  viewOf(path: string): View | undefined {
    if (!this.isSource(path)) return undefined;
    const owners = this.active().filter((project) => project.includes(path));
    return (owners.find((project) => project.path === mainAbove(path)) ?? owners[0])?.viewOf(path);
  }

  /** A source belongs to a `main.trellis` that imports it, or else stands as `trellis check -f` would take it. */
  private projectsOf(paths: readonly string[], found: Map<string, Project>): Project[] {
    const { unsaved } = this;
    const load = (entry: string): Project[] => {
      const project = found.get(entry) ?? this.current(entry, unsaved);
      if (project) found.set(entry, project);
      return project ? [project] : [];
    };
    const sources = paths.filter((path) => this.isSource(path));
    const mains = paths.flatMap((path) => {
      const main = mainAbove(path);
      return main === undefined
        ? []
        : load(main).filter((project) => !this.isSource(path) || project.includes(path));
    });
    const loose = sources.filter((path) => !mains.some((main) => main.includes(path))).flatMap(load);
    const isImported = (project: Project): boolean =>
      loose.some((other) => other.includes(project.path) && !project.includes(other.path));
    return [...new Set([...mains, ...loose.filter((project) => !isImported(project))])];
  }

  private current(entry: string, unsaved: Unsaved): Project | undefined {
    const known = this.projects.get(entry);
    if (known && !this.outdated.has(known) && known.isCurrent(unsaved)) return known;
    try {
      return new Project(entry, unsaved, known);
    } catch (error) {
      // The entry cannot be read.
      if (error instanceof TrellisError) return undefined;
      throw error;
    }
  }
}

function mainAbove(path: string): string | undefined {
  const root = unlessUnreadable(() => nearestRoot(dirname(path)));
  return root === undefined ? undefined : join(root, MAIN_FILE);
}
