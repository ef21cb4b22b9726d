import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { afterAll, expect, onTestFinished, vi } from "vitest";
import { createMessageConnection } from "vscode-languageserver-protocol/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { BIN, Project } from "../support/project.js";

/** Marks the cursor in a test's text. */
export const CURSOR = "‸";

const CAPABILITIES = {
  textDocument: { completion: { completionItem: { snippetSupport: true } } },
  workspace: {
    codeLens: { refreshSupport: true },
    didChangeWatchedFiles: { dynamicRegistration: true },
    workspaceFolders: true,
  },
};

/** The real server, as a process. */
export class Server {
  readonly process;
  readonly connection;
  readonly ready: Promise<any>;
  readonly published = new Map<string, any>();
  /** What it logged or wrote to standard error. */
  readonly complaints: string[] = [];
  readonly requests: string[] = [];

  constructor({ capabilities = CAPABILITIES as object, env = {} } = {}) {
    this.process = spawn(process.execPath, [BIN, "lsp", "--stdio"], { env: { ...process.env, ...env } });
    this.process.stderr.on("data", (text) => this.complaints.push(String(text)));
    this.connection = createMessageConnection(this.process.stdout, this.process.stdin);
    this.connection.onNotification(
      "textDocument/publishDiagnostics",
      (params: any) => void this.published.set(params.uri, params),
    );
    this.connection.onNotification(
      "window/logMessage",
      ({ message }: any) => void this.complaints.push(message),
    );
    this.connection.onRequest((method) => void this.requests.push(method));
    this.connection.listen();
    this.ready = this.connection
      .sendRequest("initialize", { processId: process.pid, rootUri: null, capabilities })
      .then(async (result) => (await this.connection.sendNotification("initialized", {}), result));
  }

  stop(): void {
    this.connection.dispose();
    this.process.kill();
  }
}

/** One server for a file's tests, each of which brings a project of its own. */
export function sharedServer() {
  const server = new Server();
  afterAll(() => server.stop());
  return (source: string | Project, files: Record<string, string> = {}) => Editor.on(server, source, files);
}

export class Editor {
  cursor = { line: 0, character: 0 };
  private readonly documents = new Map<string, TextDocument>();
  private active = "main.trellis";

  private constructor(
    readonly server: Server,
    readonly project: Project,
  ) {}

  /** Opens `main.trellis` if it is given as text. */
  static async on(
    server: Server,
    source: string | Project,
    files: Record<string, string> = {},
  ): Promise<Editor> {
    const project = typeof source === "string" ? new Project(source.replace(CURSOR, ""), files) : source;
    const editor = new Editor(server, project);
    const folders = [{ uri: editor.uri("."), name: "project" }];
    const announce = (event: object) =>
      editor.notify("workspace/didChangeWorkspaceFolders", { event: { added: [], removed: [], ...event } });
    await server.ready;
    await announce({ added: folders });
    onTestFinished(async () => {
      for (const file of editor.documents.keys()) await editor.close(file);
      await announce({ removed: folders });
      expect(server.complaints.splice(0)).toEqual([]);
    });
    if (typeof source === "string") await editor.open("main.trellis", source);
    return editor;
  }

  uri(file: string): string {
    return file.startsWith("untitled:")
      ? file
      : pathToFileURL(file.startsWith("/") ? file : this.project.path(file)).href;
  }

  text(file = this.active): string {
    return this.documents.get(file)?.getText() ?? readFileSync(fileURLToPath(this.uri(file)), "utf8");
  }

  open(file: string, marked = this.text(file), languageId = file.split(".").at(-1)!) {
    const { uri, version } = this.keep(file, marked, 1);
    return this.notify("textDocument/didOpen", {
      textDocument: { uri, languageId, version, text: this.text(file) },
    });
  }

  /** Replaces the whole text. */
  type(marked: string, file = this.active) {
    const { uri, version } = this.keep(file, marked, this.documents.get(file)!.version + 1);
    return this.notify("textDocument/didChange", {
      textDocument: { uri, version },
      contentChanges: [{ text: this.text(file) }],
    });
  }

  /** Sends only the change. */
  replace(old: string, text: string, file = this.active) {
    const before = this.documents.get(file)!;
    const start = before.getText().indexOf(old);
    if (start < 0) throw new Error(`${file} does not hold ${old}`);
    const contentChanges = [
      { range: { start: before.positionAt(start), end: before.positionAt(start + old.length) }, text },
    ];
    const { uri, version } = TextDocument.update(before, contentChanges, before.version + 1);
    return this.notify("textDocument/didChange", { textDocument: { uri, version }, contentChanges });
  }

  save(file = this.active) {
    this.project.write(file, this.text(file));
    return this.notify("textDocument/didSave", { textDocument: { uri: this.uri(file) } });
  }

  close(file: string) {
    this.documents.delete(file);
    return this.notify("textDocument/didClose", { textDocument: { uri: this.uri(file) } });
  }

  /** Puts the cursor in the first `word` of `context`. */
  point(context: string, word = context, file = this.active): this {
    const start = this.text(file).indexOf(context);
    if (start < 0) throw new Error(`${file} does not hold ${context}`);
    [this.active, this.cursor] = [
      file,
      this.documents.get(file)!.positionAt(start + context.indexOf(word) + 1),
    ];
    return this;
  }

  ask(method: string, more: object = {}): Promise<any> {
    const params = { textDocument: { uri: this.uri(this.active) }, position: this.cursor, ...more };
    return this.server.connection.sendRequest(`textDocument/${method}`, params);
  }

  notify(method: string, params: object) {
    return this.server.connection.sendNotification(method, params);
  }

  /** Those of a file, once every open document has been answered. */
  async diagnostics(file = this.active): Promise<any[]> {
    const { published } = this.server;
    const isAnswered = () =>
      [...this.documents.values()].every(({ uri, version }) => published.get(uri)?.version === version);
    await vi.waitUntil(isAnswered, { timeout: 60_000, interval: 1 });
    // What was sent with the last answer has arrived once this has.
    await this.ask("foldingRange");
    return published.get(this.uri(file))?.diagnostics ?? [];
  }

  /** Each as its code and the text that it marks. */
  async marks(file = this.active): Promise<string[]> {
    return (await this.diagnostics(file)).map(({ code, range }) => `${code}: ${this.slice(range, file)}`);
  }

  slice(range: any, file = this.active): string {
    return TextDocument.create("", "", 0, this.text(file)).getText(range);
  }

  /** A location as `file:line: text`. */
  show({ uri, range }: any): string {
    const path = fileURLToPath(uri);
    const file = path.includes("/stdlib/") ? path : relative(this.project.root, path);
    return `${file.replace(/^.*\/stdlib\//, "std/")}:${range.start.line + 1}: ${this.slice(range, file)}`;
  }

  /** The texts that a workspace edit gives, by file. */
  applied({ changes }: any): Record<string, string> {
    return Object.fromEntries(
      Object.entries<any>(changes).map(([uri, edits]) => {
        const file = relative(this.project.root, fileURLToPath(uri));
        return [file, TextDocument.applyEdits(TextDocument.create("", "", 0, this.text(file)), edits)];
      }),
    );
  }

  private keep(file: string, marked: string, version: number): TextDocument {
    const document = TextDocument.create(this.uri(file), "", version, marked.replace(CURSOR, ""));
    if (marked.includes(CURSOR)) this.cursor = document.positionAt(marked.indexOf(CURSOR));
    this.active = file;
    this.documents.set(file, document);
    return document;
  }
}
