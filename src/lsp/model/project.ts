import { basename, dirname, resolve } from "node:path";
import { DesignChecker, type DesignFindings } from "../../api/authoring/designs.js";
import { subjectsOf } from "../../api/authoring/subjects.js";
import { inspectProject, readCurrent, type InspectedProject, type Unsaved } from "../../api/compile.js";
import { stdlibFile } from "../../api/installation.js";
import { adaptersOf, type Entry } from "../../api/project.js";
import type { Diagnostic } from "../../compiler/diagnostics/diagnostic.js";
import type { SourceFile } from "../../compiler/source.js";
import type { Document } from "../../compiler/syntax/ast.js";
import { Drafts } from "./drafts.js";
import { mentionsIn, type Mentions } from "./mentions.js";
import { Site } from "./site.js";

const ADAPTERS = adaptersOf({}).map(({ signature }) => signature);
/** Reading a larger scenario would hold up typing. */
const LARGEST_CLOSED_FILE = 2 * 1024 * 1024;

/** What a project's compilations hand on to one another, since it is costly to find out. */
interface Memory {
  readonly witnesses: Map<string, string>;
  readonly designs: DesignChecker;
}

/** One of a project's files. */
export interface View {
  readonly project: Project;
  readonly file: SourceFile;
  readonly site: Site;
  mentions(): Mentions;
}

/** An entry file with all that it imports, as it was at one moment. */
export class Project {
  readonly entry: Entry;
  readonly drafts: Drafts | undefined;
  private readonly inspected: InspectedProject;
  private readonly memory: Memory;
  private readonly views = new Map<Document, View>();

  /** `path` is the entry's, and absolute. */
  constructor(
    readonly path: string,
    private readonly unsaved: Unsaved,
    earlier?: Project,
  ) {
    this.entry = { root: dirname(path), name: basename(path) };
    this.memory = earlier?.memory ?? {
      witnesses: new Map(),
      designs: new DesignChecker(this.entry.root, LARGEST_CLOSED_FILE),
    };
    this.inspected = inspectProject(this.entry, ADAPTERS, unsaved, this.memory.witnesses);
    this.drafts = Drafts.of(this.inspected, this.inspected.source, this.inspected.host);
  }

  /** Those of `trellis check`. */
  get diagnostics(): readonly Diagnostic[] {
    return this.inspected.diagnostics;
  }

  designFindings(unsaved: Unsaved): Promise<DesignFindings> {
    const { drafts, diagnostics } = this;
    const subjects = subjectsOf({ program: drafts?.program, drafted: drafts?.all() ?? [], diagnostics });
    return this.memory.designs.check(subjects, unsaved);
  }

  /** The same project with other texts in these files. */
  with(texts: Unsaved): Project {
    return new Project(this.path, new Map([...this.unsaved, ...texts]));
  }

  /** Whether every file that it read, or looked for, is still as it was. */
  isCurrent(unsaved: Unsaved): boolean {
    const { sources, missed } = this.inspected;
    return [...sources.keys(), ...missed].every((name) => {
      const read = readCurrent(resolve(this.entry.root, name), unsaved);
      return ("text" in read ? read.text : undefined) === sources.get(name);
    });
  }

  /** The stdlib is no part of a project. */
  includes(path: string): boolean {
    return [...this.inspected.sources.keys()].some((name) => resolve(this.entry.root, name) === path);
  }

  pathOf({ path, isStdlib }: SourceFile): string {
    return isStdlib ? stdlibFile(basename(path)) : resolve(this.entry.root, path);
  }

  viewOf(path: string): View | undefined {
    return this.allViews().find(({ file }) => this.pathOf(file) === path);
  }

  allViews(): View[] {
    const { drafts } = this;
    return drafts
      ? drafts.program.documents.map((document) => this.views.get(document) ?? this.open(document, drafts))
      : [];
  }

  private open(document: Document, drafts: Drafts): View {
    const site = Site.ofFile(drafts, document);
    let mentions: Mentions | undefined;
    const view = {
      project: this,
      file: document.file,
      site,
      mentions: () => (mentions ??= mentionsIn(site)),
    };
    this.views.set(document, view);
    return view;
  }
}
