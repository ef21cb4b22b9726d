import type { LogOutputChannel } from "vscode";
import {
  CloseAction,
  DidChangeTextDocumentNotification,
  DidCloseTextDocumentNotification,
  DidOpenTextDocumentNotification,
  DidSaveTextDocumentNotification,
  LanguageClient,
  TextDocumentSyncKind,
  TransportKind,
  type ErrorHandler,
  type ServerOptions,
} from "vscode-languageclient/node";
import { CHECKED_FILES, TRELLIS_FILES } from "./documents.js";
import type { Server } from "./find-server.js";

const START_SECONDS = 20;

/** The library adds `--stdio`, and forks a module with the editor's own Node. */
function serverOptions({ path, isScript }: Server): ServerOptions {
  const start = { args: ["lsp"], transport: TransportKind.stdio };
  return isScript ? { module: path, ...start } : { command: path, ...start };
}

/** One server's connection. A failure to start is left to the caller to report, once. */
export class TrellisClient extends LanguageClient {
  private hasStarted = false;

  constructor(server: Server, outputChannel: LogOutputChannel) {
    super("trellis", "Trellis", serverOptions(server), {
      documentSelector: TRELLIS_FILES,
      outputChannel,
      initializationFailedHandler: () => false,
    });
    this.registerFeature({
      fillClientCapabilities: () => {},
      initialize: () => this.sendCheckedFiles(),
      getState: () => ({ kind: "static" }),
      clear: () => {},
    });
  }

  async launch(): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    const silence = new Promise<never>((_resolve, reject) => {
      timer = setTimeout(reject, START_SECONDS * 1000, new Error(`No answer in ${START_SECONDS} seconds`));
    });
    try {
      await Promise.race([this.start(), silence]);
      this.hasStarted = true;
    } finally {
      clearTimeout(timer);
    }
  }

  /** The library rejects if the server is not running or does not answer, but ends its process even so. */
  async end(): Promise<void> {
    this.hasStarted = false;
    await this.dispose().catch(() => {});
  }

  override error(message: string, data?: unknown, showNotification?: boolean | "force"): void {
    super.error(message, data, this.hasStarted && showNotification);
  }

  /** A server that crashes is started again, but not one that never ran. */
  override createDefaultErrorHandler(maxRestartCount?: number): ErrorHandler {
    const usual = super.createDefaultErrorHandler(maxRestartCount);
    return {
      error: (...failure) => usual.error(...failure),
      closed: () => (this.hasStarted ? usual.closed() : { action: CloseAction.DoNotRestart }),
    };
  }

  /** In the client's own selector, these would make Trellis a rival formatter and colourer of every JSON file. */
  private sendCheckedFiles(): void {
    const registration = {
      id: "checked-files",
      registerOptions: { documentSelector: CHECKED_FILES, syncKind: TextDocumentSyncKind.Incremental },
    } as const;
    this.getFeature(DidOpenTextDocumentNotification.method).register(registration);
    this.getFeature(DidChangeTextDocumentNotification.method).register(registration);
    this.getFeature(DidSaveTextDocumentNotification.method).register(registration);
    this.getFeature(DidCloseTextDocumentNotification.method).register(registration);
  }
}
