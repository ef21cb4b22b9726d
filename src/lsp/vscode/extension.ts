import { homedir } from "node:os";
import { commands, window, workspace, type ExtensionContext, type LogOutputChannel } from "vscode";
import { TrellisClient } from "./client.js";
import { findServer, type Server } from "./find-server.js";

const SETTING = "trellis.path";

const ORIGINS: Readonly<Record<Server["origin"], string>> = {
  setting: `the setting ${SETTING}`,
  project: "the project's node_modules",
  PATH: "PATH",
  bundled: "the extension's own copy",
};

let client: TrellisClient | undefined;
/** Starts and stops take turns, so that two servers never run at once. */
let lastTurn = Promise.resolve();

export function activate(context: ExtensionContext): void {
  const output = window.createOutputChannel("Trellis", { log: true });
  const restart = (): Promise<void> =>
    (lastTurn = lastTurn
      .then(stop)
      .then(() => start(context.asAbsolutePath("server"), output))
      .catch((error: unknown) => void complain(messageOf(error), output)));
  context.subscriptions.push(
    output,
    commands.registerCommand("trellis.restartServer", restart),
    workspace.onDidGrantWorkspaceTrust(restart),
    workspace.onDidChangeWorkspaceFolders(restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration(SETTING) && restart()),
  );
  void restart();
}

export function deactivate(): Promise<void> {
  return lastTurn.then(stop);
}

async function start(bundled: string, output: LogOutputChannel): Promise<void> {
  const server = findServer({
    setting: String(workspace.getConfiguration().get(SETTING) ?? ""),
    folders: (workspace.workspaceFolders ?? []).flatMap(({ uri }) =>
      uri.scheme === "file" ? uri.fsPath : [],
    ),
    isTrusted: workspace.isTrusted,
    searchPath: process.env["PATH"] ?? "",
    home: homedir(),
    bundled,
  });
  if ("problem" in server) throw new Error(server.problem);
  const described = `${server.path} (from ${ORIGINS[server.origin]})`;
  output.info(`Starting ${described}`);
  client = new TrellisClient(server, output);
  try {
    await client.launch();
  } catch (error) {
    output.error(messageOf(error));
    await stop();
    throw new Error(`${described} did not answer as \`trellis lsp\` does.`, { cause: error });
  }
}

async function stop(): Promise<void> {
  await client?.end();
  client = undefined;
}

async function complain(problem: string, output: LogOutputChannel): Promise<void> {
  const message = `The Trellis language server could not start. ${problem}`;
  output.error(message);
  const choice = await window.showErrorMessage(message, "Show Output", "Open Setting");
  if (choice === "Show Output") output.show();
  if (choice === "Open Setting") await commands.executeCommand("workbench.action.openSettings", SETTING);
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
