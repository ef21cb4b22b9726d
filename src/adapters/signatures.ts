import type { Packages, Tool } from "../plan/adapter.js";

export const MINUTE_MS = 60_000;

export function tool(program: string, versionFlag: string, packages: Partial<Packages> = {}): Tool {
  return {
    program,
    versionArgs: [versionFlag],
    packages: { apt: program, dnf: program, brew: program, ...packages },
  };
}
