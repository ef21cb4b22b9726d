import { existsSync, readdirSync, readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { digestOf } from "../files/digest.js";

/** Every child inherits this variable, so it also marks those that leave the process group. */
export const MARKER_VARIABLE = "TRELLIS_PROCESS";

export function labelOfChecks(root: string): string {
  return `${digestOf([root]).slice(0, 16)}:`;
}

export function labelOfAction(root: string, run: string, id: string): string {
  return `${digestOf([root, run, id]).slice(0, 16)}:`;
}

/** The processes that were started under a label and live on. Only `/proc` tells. */
function survivors(label: string): number[] {
  return allProcesses().filter(
    (pid) => pid !== process.pid && readProc(pid, "environ").includes(`${MARKER_VARIABLE}=${label}`),
  );
}

export function survivorsOfAction(root: string, run: string, id: string): number[] {
  return survivors(labelOfAction(root, run, id));
}

/** It goes on until none is left, since one may have started another meanwhile. */
export async function endSurvivors(label: string): Promise<void> {
  for (let round = 0, pids; round < 100 && (pids = survivors(label)).length > 0; round++) {
    for (const pid of pids) send(pid, "SIGKILL");
    await setTimeout(10);
  }
}

export function signalGroup(leader: number, signal: NodeJS.Signals): void {
  send(-leader, signal);
}

/** Signals the process group and, where `/proc` tells, each descendant that has left it. */
export function signalTree(leader: number, marker: string, signal: NodeJS.Signals): void {
  const strays = descendants(leader, marker);
  signalGroup(leader, signal);
  for (const pid of strays) send(pid, signal);
}

function descendants(leader: number, marker: string): number[] {
  const children = new Map<number, number[]>();
  const found = new Set([leader]);
  for (const pid of allProcesses()) {
    const status = readProc(pid, "stat");
    const parent = Number(status.slice(status.lastIndexOf(")")).split(" ")[2]);
    children.set(parent, [...(children.get(parent) ?? []), pid]);
    if (readProc(pid, "environ").includes(`${MARKER_VARIABLE}=${marker}\0`)) found.add(pid);
  }
  for (const pid of found) for (const child of children.get(pid) ?? []) found.add(child);
  found.delete(leader);
  return [...found];
}

function allProcesses(): number[] {
  return existsSync("/proc/self/environ") ? readdirSync("/proc").map(Number).filter(Number.isInteger) : [];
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
