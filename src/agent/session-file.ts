import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { createStateFolder, fileName, PATHS } from "../api/agent-support.js";

/** Where the hooks of one session leave notes for each other. Its folder exists. */
export function sessionFile(root: string, session: string | undefined, name: string): string {
  const folder = join(root, PATHS.hookNotes);
  createStateFolder(root);
  mkdirSync(folder, { recursive: true });
  return join(folder, fileName(`${session ?? "session"}.${name}`));
}
