import { dirname, resolve } from "node:path";
import {
  DiagnosticSeverity,
  type Connection,
  type Diagnostic as Published,
} from "vscode-languageserver/node";
import { checkLooseFile, isStructuredText } from "../../api/authoring/designs.js";
import type { Diagnostic } from "../../compiler/diagnostics/diagnostic.js";
import type { SourceFile } from "../../compiler/source.js";
import { rangeOf, type Documents } from "./documents.js";

type PathOf = (file: SourceFile) => string;

/** Keeps the editor's diagnostics in step with its documents and the disk. */
export class Publisher {
  /** For each URI, what the editor shows: its version and diagnostics, as JSON. */
  private readonly shown = new Map<string, string>();
  private timer: NodeJS.Timeout | undefined;
  private isWorking = false;
  private isDue = false;

  constructor(
    private readonly connection: Connection,
    private readonly documents: Documents,
  ) {}

  /** Edits that are already on their way are taken in first. */
  schedule(): void {
    this.isDue = true;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.work(), 1);
  }

  /** A document that is opened is answered, even if nothing about it has changed. */
  forget(uri: string): void {
    this.shown.set(uri, "");
  }

  private async work(): Promise<void> {
    if (this.isWorking) return;
    this.isWorking = true;
    while (this.isDue) {
      this.isDue = false;
      try {
        const found = await this.gather();
        // Their places would be those of an older text.
        if (!this.isDue) await this.publish(found);
      } catch (error) {
        this.connection.console.error(
          `Trellis broke while checking. This is a bug: ${error instanceof Error ? error.stack : String(error)}`,
        );
      }
    }
    this.isWorking = false;
  }

  private async gather(): Promise<Map<string, Published[]>> {
    const { documents } = this;
    const { unsaved } = documents.workspace;
    const found = new Map<string, Map<string, Published>>();
    const add = (diagnostics: readonly Diagnostic[], pathOf: PathOf): void => {
      for (const diagnostic of diagnostics) {
        const uri = documents.uriOf(pathOf(diagnostic.span.file));
        // Two projects that share a file find its mistakes twice.
        const key = [diagnostic.code, diagnostic.span.start, diagnostic.message].join();
        found.set(
          uri,
          (found.get(uri) ?? new Map<string, Published>()).set(
            key,
            toPublished(diagnostic, pathOf, documents),
          ),
        );
      }
    };
    const loose = new Set([...unsaved.keys()].filter(isStructuredText));
    for (const project of documents.workspace.active()) {
      const { diagnostics, sources } = await project.designFindings(unsaved);
      add([...project.diagnostics, ...diagnostics], (file) => project.pathOf(file));
      for (const path of sources) loose.delete(path);
    }
    for (const path of loose)
      add(await checkLooseFile(path, unsaved), (file) => resolve(dirname(path), file.path));
    return new Map([...found].map(([uri, diagnostics]) => [uri, [...diagnostics.values()]]));
  }

  private async publish(found: ReadonlyMap<string, Published[]>): Promise<void> {
    const { synced } = this.documents;
    const messages = [...new Set([...found.keys(), ...this.shown.keys(), ...synced.keys()])].flatMap(
      (uri) => {
        const message = { uri, version: synced.get(uri)?.version, diagnostics: found.get(uri) ?? [] };
        const json = JSON.stringify(message);
        const isNew = this.shown.get(uri) !== json;
        if (message.version === undefined && message.diagnostics.length === 0) this.shown.delete(uri);
        else this.shown.set(uri, json);
        return isNew ? message : [];
      },
    );
    await Promise.all(messages.map((message) => this.connection.sendDiagnostics(message)));
  }
}

export function toPublished(
  { code, severity, message, help, span, related }: Diagnostic,
  pathOf: PathOf,
  documents: Documents,
): Published {
  return {
    range: rangeOf(span),
    severity: severity === "error" ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
    code,
    source: "trellis",
    message: help === undefined ? message : `${message}\n${help}`,
    relatedInformation: related.map((label) => ({
      location: documents.locationOf({ path: pathOf(label.span.file), span: label.span }),
      message: label.text,
    })),
  };
}
