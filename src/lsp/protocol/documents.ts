import { join, relative, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { TextDocument } from "vscode-languageserver-textdocument";
import { TextDocuments, type Location, type Position, type Range } from "vscode-languageserver/node";
import { readUserFile } from "../../api/project.js";
import type { SourceFile, Span } from "../../compiler/source.js";
import type { Located } from "../features/navigation.js";
import type { View } from "../model/project.js";
import { Workspace } from "../model/workspace.js";

/** Joins the editor's documents, which go by URI, to the workspace, which goes by path. */
export class Documents {
  readonly synced = new TextDocuments(TextDocument);
  readonly workspace = new Workspace();
  /** An editor knows a document only by its own spelling of the URI. */
  private readonly open = new Map<string, TextDocument>();

  update(document: TextDocument): void {
    const path = this.pathOf(document.uri);
    this.open.set(path, document);
    this.workspace.set(path, { text: document.getText(), isTrellis: document.languageId === "trellis" });
  }

  close(uri: string): void {
    this.open.delete(this.pathOf(uri));
    this.workspace.close(this.pathOf(uri));
  }

  /** A document that is no file, such as a new one, stands in the first folder. */
  pathOf(uri: string): string {
    return (
      filePathOf(uri) ?? join(this.workspace.folders[0] ?? process.cwd(), encodeURIComponent(uri).slice(-200))
    );
  }

  uriOf(path: string): string {
    return this.open.get(path)?.uri ?? pathToFileURL(path).href;
  }

  viewOf(uri: string): View | undefined {
    return this.workspace.viewOf(this.pathOf(uri));
  }

  locationOf({ path, span }: Located): Location {
    return { uri: this.uriOf(path), range: rangeOf(span) };
  }

  /** The first file under `root` whose text is not what the disk has. */
  dirtyUnder(root: string): string | undefined {
    const lines = (text: string): string => text.replace(/^\ufeff|\r?\n$/g, "").replaceAll("\r\n", "\n");
    for (const [path, document] of this.open) {
      if (!path.startsWith(join(root, "/")) || filePathOf(document.uri) === undefined) continue;
      const read = readUserFile(path);
      if (!("text" in read) || lines(read.text) !== lines(document.getText())) return relative(root, path);
    }
    return undefined;
  }
}

export function filePathOf(uri: string): string | undefined {
  try {
    const path = resolve(fileURLToPath(uri));
    return path.includes("\0") ? undefined : path;
  } catch {
    return undefined;
  }
}

export function rangeOf({ file, start, end }: Span): Range {
  return { start: positionOf(file, start), end: positionOf(file, end) };
}

export function offsetOf(file: SourceFile, { line, character }: Position): number {
  return file.offset({ line: line + 1, column: character + 1 });
}

function positionOf(file: SourceFile, offset: number): Position {
  const { line, column } = file.position(offset);
  return { line: line - 1, character: column - 1 };
}
