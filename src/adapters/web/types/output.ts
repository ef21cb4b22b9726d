import { isAbsolute, relative, resolve } from "node:path";
import type { Finding } from "../../../plan/adapter.js";
import { excerpt, type Account } from "../verdict.js";

const DIAGNOSTIC = /^(?:(.+?)\((\d+),(\d+)\): )?(error|warning) (TS\d+): (.*)((?:\n[ \t].*)*)/gm;

/** Reads what `tsc --pretty false --listFiles` printed in the folder `cwd`. */
export function readTscOutput(stdout: string, cwd: string): Account {
  const text = stdout.replaceAll("\r\n", "\n");
  const findings = Array.from(
    text.matchAll(DIAGNOSTIC),
    ([, file, line, column, kind, rule, message = "", more = ""]): Finding => ({
      severity: kind === "error" ? "error" : "warning",
      message,
      rule,
      ...(file !== undefined && {
        file: relative(cwd, resolve(cwd, file)),
        line: Number(line),
        column: Number(column),
      }),
      detail: excerpt(more),
    }),
  );
  const files = text
    .replace(DIAGNOSTIC, "")
    .split("\n")
    .filter((line) => isAbsolute(line))
    .map((path) => relative(cwd, path))
    .filter((path) => !/(?:^|\/)node_modules\/|\.d\.[cm]?ts$|\.json$/.test(path));
  return { count: new Set(files).size, findings };
}
