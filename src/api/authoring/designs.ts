import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import type { Desk, Remark } from "../../adapters/desk/index.js";
import type { Diagnostic } from "../../compiler/diagnostics/diagnostic.js";
import { SourceFile, type Span } from "../../compiler/source.js";
import { mapValues, toWords, type ValueRecord } from "../../plan/value.js";
import { expandGlobs, isExclusion } from "../../runtime/files/globs.js";
import { stampOf, statOf } from "../../runtime/files/walk.js";
import { unlessUnreadable } from "../../runtime/problem.js";
import type { Unsaved } from "../compile.js";
import type { Subject } from "./subjects.js";

const GLOB_ARGUMENTS = ["sources", "libraries", "scenarios"];

interface Examined {
  readonly remarks: readonly Remark[];
  /** Each file that it depends on, with its text or its stamp. */
  readonly versions: ReadonlyMap<string, string>;
}

export interface DesignFindings {
  readonly diagnostics: readonly Diagnostic[];
  /** Every source of a design, absolute. */
  readonly sources: ReadonlySet<string>;
}

/** Checks a project's Structured Text, scenarios and tops. A design is examined again only once it has changed. */
export class DesignChecker {
  private examined = new Map<string, Examined>();

  constructor(
    private readonly root: string,
    /** A larger file is passed over, unless an editor holds it. */
    private readonly largestBytes = Infinity,
  ) {}

  async check(subjects: readonly Subject[], unsaved: Unsaved = new Map()): Promise<DesignFindings> {
    const kept = new Map<string, Examined>();
    const diagnostics = new Map<string, Diagnostic>();
    const sources = new Set<string>();
    const filesOf = this.expander();
    for (const subject of subjects) {
      const args = mapValues(subject.args, (value, name) =>
        GLOB_ARGUMENTS.includes(name) ? filesOf(toWords(value)) : value,
      );
      for (const file of toWords(args["sources"] ?? null)) sources.add(resolve(this.root, file));
      // With a file yet to come, the others would be blamed for what it holds. The compiler warns of a wrong glob.
      const needed = [...toWords(subject.args["sources"] ?? null), ...subject.awaited];
      if (needed.some((glob) => !isExclusion(glob) && filesOf([glob]).length === 0)) continue;
      const key = JSON.stringify([subject.language, args]);
      const examined =
        kept.get(key) ??
        this.stillTrue(key, unsaved) ??
        (await this.examine(subject.language, args, unsaved));
      kept.set(key, examined);
      for (const remark of examined.remarks) {
        const span = "file" in remark ? spanOf(remark) : narrowed(subject.originOf(remark.argument), remark);
        diagnostics.set([span.file.path, span.start, remark.message].join(), toDiagnostic(remark, span));
      }
    }
    this.examined = kept;
    return { diagnostics: [...diagnostics.values()], sources };
  }

  /** The checks of one design repeat its globs. */
  private expander(): (globs: string[]) => string[] {
    const known = new Map<string, string[]>();
    return (globs) => {
      const key = JSON.stringify(globs);
      const files =
        known.get(key) ?? unlessUnreadable(() => expandGlobs(this.root, globs, { mayBeEmpty: true })) ?? [];
      known.set(key, files);
      return files;
    };
  }

  private stillTrue(key: string, unsaved: Unsaved): Examined | undefined {
    const examined = this.examined.get(key);
    const holds =
      examined && [...examined.versions].every(([path, version]) => versionOf(path, unsaved) === version);
    return holds ? examined : undefined;
  }

  private async examine(
    language: Subject["language"],
    args: ValueRecord,
    unsaved: Unsaved,
  ): Promise<Examined> {
    const versions = new Map<string, string>();
    if (toWords(args["sources"] ?? null).length === 0) return { remarks: [], versions };
    const { checkAtDesk } = await import("../../adapters/desk/index.js");
    const desk = deskOf(this.root, unsaved, this.largestBytes, versions);
    const { remarks, searched } = await checkAtDesk(language, args, desk);
    for (const path of searched.map((file) => resolve(this.root, file)))
      if (!versions.has(path)) versions.set(path, versionOf(path, unsaved));
    return { remarks, versions };
  }
}

export function isStructuredText(path: string): boolean {
  return /\.st$/i.test(path);
}

/** The errors of a Structured Text file that no design holds. Their paths start from its folder. */
export async function checkLooseFile(path: string, unsaved: Unsaved): Promise<Diagnostic[]> {
  const { checkLoosePlc } = await import("../../adapters/desk/index.js");
  const [folder, name] = [dirname(path), basename(path)];
  const hasSiblings = unlessUnreadable(() => readdirSync(folder))?.some(
    (each) => each !== name && isStructuredText(each),
  );
  return checkLoosePlc(name, deskOf(folder, unsaved, Infinity), hasSiblings ?? false).flatMap((remark) =>
    "file" in remark ? toDiagnostic(remark, spanOf(remark)) : [],
  );
}

function deskOf(
  root: string,
  unsaved: Unsaved,
  largestBytes: number,
  versions = new Map<string, string>(),
): Desk {
  return {
    root,
    read(file, limit) {
      const path = resolve(root, file);
      versions.set(path, versionOf(path, unsaved));
      const text = unsaved.get(path);
      if (text !== undefined) return text.length > limit ? undefined : new TextEncoder().encode(text);
      return unlessUnreadable(() => {
        const stats = statOf(path);
        return stats?.isFile() && stats.size <= Math.min(limit, largestBytes)
          ? readFileSync(path)
          : undefined;
      });
    },
  };
}

function versionOf(path: string, unsaved: Unsaved): string {
  return unsaved.get(path) ?? stampOf(unlessUnreadable(() => statOf(path)));
}

function spanOf({ file, text, start, end }: Extract<Remark, { file: string }>): Span {
  return new SourceFile(file, text).span(start, end);
}

/** To the word at fault, where the string stands in the source just as it was read. */
function narrowed(span: Span, { within }: Extract<Remark, { argument: string }>): Span {
  const { text } = span.file;
  const at = within ? text.slice(span.start, span.end).indexOf(`"${within.text}"`) : -1;
  if (!within || at < 0) return span;
  const start = span.start + at + 1 + within.offset;
  return span.file.span(start, start + Math.max(within.text.slice(within.offset).search(/[\s,]|$/), 1));
}

function toDiagnostic({ rule, severity, message }: Remark, span: Span): Diagnostic {
  return { code: rule, severity, message, help: undefined, span, related: [] };
}
