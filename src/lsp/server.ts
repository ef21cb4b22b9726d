import {
  CodeActionKind,
  CodeLensRefreshRequest,
  createConnection,
  DidChangeWatchedFilesNotification,
  TextDocumentSyncKind,
  type ClientCapabilities,
  type Connection,
  type ServerCapabilities,
} from "vscode-languageserver/node";
import { version } from "../api/installation.js";
import { Documents, filePathOf } from "./protocol/documents.js";
import { LEGEND } from "./protocol/kinds.js";
import { Publisher } from "./protocol/publisher.js";
import { serveReading } from "./protocol/reading.js";
import { serveWriting } from "./protocol/writing.js";

/** A run or a checkout changes many files at once. */
const DISK_QUIET_MS = 200;

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  completionProvider: { triggerCharacters: [".", ":", '"', "/", "["] },
  hoverProvider: true,
  definitionProvider: true,
  referencesProvider: true,
  documentHighlightProvider: true,
  documentSymbolProvider: true,
  workspaceSymbolProvider: true,
  foldingRangeProvider: true,
  semanticTokensProvider: { legend: LEGEND, full: true },
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
  codeLensProvider: {},
  renameProvider: { prepareProvider: true },
  documentFormattingProvider: true,
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
};

/** Serves on standard input and output. The process ends when the editor says so, or goes away. */
export function serve(): void {
  const connection = createConnection(process.stdin, process.stdout);
  const documents = new Documents();
  const { workspace } = documents;
  const pathsOf = (folders: readonly { uri: string }[]): string[] =>
    folders.flatMap(({ uri }) => filePathOf(uri) ?? []);
  let client: ClientCapabilities = {};

  connection.onInitialize(({ capabilities, workspaceFolders, rootUri }) => {
    client = capabilities;
    workspace.folders = pathsOf(workspaceFolders ?? (rootUri ? [{ uri: rootUri }] : []));
    serveReading(connection, documents, client);
    serveWriting(connection, documents, client);
    followChanges(connection, documents, client);
    return { capabilities: CAPABILITIES, serverInfo: { name: "trellis", version } };
  });
  connection.onInitialized(() => {
    if (client.workspace?.didChangeWatchedFiles?.dynamicRegistration)
      connection.client
        .register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern: "**/*" }] })
        .catch(() => {});
    if (client.workspace?.workspaceFolders)
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        workspace.folders = [
          ...workspace.folders.filter((path) => !pathsOf(removed).includes(path)),
          ...pathsOf(added),
        ];
      });
  });
  documents.synced.listen(connection);
  connection.listen();
}

function followChanges(connection: Connection, documents: Documents, client: ClientCapabilities): void {
  const { synced, workspace } = documents;
  const publisher = new Publisher(connection, documents);
  const refreshLenses = afterQuiet(() => {
    if (client.workspace?.codeLens?.refreshSupport)
      connection.sendRequest(CodeLensRefreshRequest.type).catch(() => {});
  });
  const lookAgain = (): void => {
    workspace.diskChanged();
    publisher.schedule();
    refreshLenses();
  };
  synced.onDidOpen(({ document }) => {
    publisher.forget(document.uri);
    workspace.diskChanged();
  });
  synced.onDidChangeContent(({ document }) => {
    documents.update(document);
    publisher.schedule();
    // An editor asks again by itself only for the document that changed.
    if (synced.keys().length > 1) refreshLenses();
  });
  synced.onDidClose(({ document }) => {
    documents.close(document.uri);
    lookAgain();
  });
  synced.onDidSave(lookAgain);
  connection.onDidChangeWatchedFiles(afterQuiet(lookAgain));
}

/** Calls that come close together are one. A steady stream of them still gets through. */
function afterQuiet(act: () => void): () => void {
  let timer: NodeJS.Timeout | undefined;
  return () => {
    timer ??= setTimeout(() => {
      timer = undefined;
      act();
    }, DISK_QUIET_MS);
  };
}
