import { existsSync, readdirSync, readFileSync } from "node:fs";

/** Every child inherits this variable, so it also marks those that leave the process group. */
export const MARKER_VARIABLE = "TRELLIS_PROCESS";

export function signalGroup(leader: number, signal: NodeJS.Signals): void {
  send(-leader, signal);
}

/** Signals the process group and, where `/proc` tells, each descendant that has left it. */
export function signalTree(leader: number, marker: string, signal: NodeJS.Signals): void {
  const strays = existsSync("/proc/self/environ") ? descendants(leader, marker) : [];
  signalGroup(leader, signal);
  for (const pid of strays) send(pid, signal);
}

function descendants(leader: number, marker: string): number[] {
  const children = new Map<number, number[]>();
  const found = new Set([leader]);
  for (const pid of readdirSync("/proc").map(Number).filter(Number.isInteger)) {
    const status = readProc(pid, "stat");
    const parent = Number(status.slice(status.lastIndexOf(")")).split(" ")[2]);
    children.set(parent, [...(children.get(parent) ?? []), pid]);
    if (readProc(pid, "environ").includes(`${MARKER_VARIABLE}=${marker}\0`)) found.add(pid);
  }
  for (const pid of found) for (const child of children.get(pid) ?? []) found.add(child);
  found.delete(leader);
  return [...found];
}

function readProc(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "latin1");
  } catch {
    // It has ended, or it is another user's.
    return "";
  }
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has ended already.
  }
}
