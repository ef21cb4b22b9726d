import { execaSync } from "execa";
import type { Project } from "./project.js";

/** Makes a key `../NAME` for each name, and gives each public key's line. */
export function addKeys(project: Project, names: string[]): Record<string, string> {
  for (const name of names)
    execaSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", project.path(`../${name}`)]);
  return Object.fromEntries(names.map((name) => [name, project.read(`../${name}.pub`)]));
}
