import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { ExecResult } from "../../../plan/adapter.js";
import { Halt } from "../../outcome.js";
import { readText } from "../installed.js";
import type { Site } from "../site.js";
import { ending, excerpt, Unreadable, type Account } from "../verdict.js";
import { statOf } from "../../stat.js";
import { withoutForeignFrames } from "./places.js";

export type Reader = (text: string, site: Site) => Account;

const MAX_MEGABYTES = 200;

/** The file at a path, or those in a folder that `named` matches, each with a stamp that any write changes. */
export function stampsAt(path: string, named: RegExp): Map<string, string> {
  const files = statOf(path)?.isDirectory()
    ? readdirSync(path, { recursive: true, encoding: "utf8" })
        .filter((name) => named.test(name))
        .map((name) => join(path, name))
    : [path];
  return new Map(
    files.toSorted().flatMap((file) => {
      const stats = statOf(file);
      return stats?.isFile() ? [[file, `${stats.ino} ${stats.size} ${stats.mtimeMs}`] as const] : [];
    }),
  );
}

export function textOfReport(path: string): string {
  if ((statOf(path)?.size ?? 0) > MAX_MEGABYTES * 1e6)
    throw new Unreadable(`it is larger than ${MAX_MEGABYTES} MB`);
  return readText(path);
}

/** A command that left no report. The shell's two codes mean that a program was not there to be run. */
export function noReport(who: string, ran: ExecResult, advice = ""): Halt {
  const message = `${who} ${ending(ran)} and wrote no report.${advice && ` ${advice}`}`;
  const verdict = ran.exitCode === 126 || ran.exitCode === 127 ? "error" : "fail";
  return new Halt(verdict, `it ${ending(ran)} and wrote no report`, [
    {
      severity: "error",
      rule: "no-report",
      message,
      detail: excerpt(withoutForeignFrames(ran.output), "end"),
    },
  ]);
}

export function reading(who: string, ran: ExecResult, read: () => Account): Account {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    const message = `${who} ${ending(ran)}, and its report cannot be read: ${error.message}`;
    throw new Halt("error", "the report cannot be read", [
      { severity: "error", message, detail: excerpt(ran.output, "end") },
    ]);
  }
}
