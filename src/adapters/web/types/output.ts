import { isAbsolute, relative, resolve } from "node:path";
import type { Finding } from "../../../plan/adapter.js";
import { isDeclaration } from "../../change/ts/kinds.js";
import { excerpt, type Account } from "../verdict.js";

const DIAGNOSTIC = /^(?:(.+?)\((\d+),(\d+)\): )?(error|warning) (TS\d+): (.*)((?:\n[ \t].*)*)/gm;
const EMITTED = /^TSFILE: (.*)$/gm;

/** Reads what `tsc --pretty false --listFiles` printed in `cwd`. `read` has the project's files that it did not emit. */
export function readTscOutput(stdout: string, cwd: string): Account & { read: string[] } {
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
    .filter((path) => !/(?:^|\/)node_modules\//.test(path));
  const emitted = new Set(
    Array.from(text.matchAll(EMITTED), ([, path = ""]) => relative(cwd, resolve(cwd, path))),
  );
  const read = [...new Set(files)].filter((path) => !emitted.has(path));
  return {
    count: read.filter((path) => !isDeclaration(path) && !path.endsWith(".json")).length,
    findings,
    read,
  };
}
