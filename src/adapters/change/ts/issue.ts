import picomatch from "picomatch";
import type { Finding } from "../../../plan/adapter.js";
import { matcher } from "../arguments.js";

/** A finding that the workflow's `except` can name. */
export interface Issue extends Finding {
  readonly rule: string;
  readonly file: string;
  readonly line: number;
  /** The export, test, function, script or setting that it is about. */
  readonly name: string;
}

export type Exception = (issue: Issue) => boolean;

function isNamed(pattern: string, name: string): boolean {
  const flat = (text: string): string => text.replaceAll("/", " ");
  return (
    name === pattern ||
    name.startsWith(`${pattern}.`) ||
    (pattern !== "" && picomatch.isMatch(flat(name), flat(pattern), { dot: true }))
  );
}

/** `name` or `file:name`. */
export function exportException(entry: string): Exception {
  const colon = entry.lastIndexOf(":");
  const isFile = matcher([colon < 0 ? "." : entry.slice(0, colon)]);
  return ({ file, name }) => isFile(file) && isNamed(entry.slice(colon + 1), name);
}

/** `rule`, `rule:file` or `rule:file:name`. */
export function ruleException(entry: string): Exception {
  const [rule = "", file = ".", ...name] = entry.split(":");
  const isFile = matcher([file]);
  return (issue) =>
    isNamed(rule, issue.rule) &&
    isFile(issue.file) &&
    (name.length === 0 || isNamed(name.join(":"), issue.name));
}
