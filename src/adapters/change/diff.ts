import type { AdapterHost, Finding } from "../../plan/adapter.js";
import { counted } from "../../plan/counted.js";
import { toText, toWords, type ValueRecord } from "../../plan/value.js";
import { invalidCall, judge, type Judgement } from "../outcome.js";
import { limitOf, matcher } from "./arguments.js";
import { findBase } from "./base.js";
import { changedFiles, filesAt, type ChangedFile } from "./files.js";
import { fieldsOf, git } from "./git.js";

const SHOWN_FILES = 10;

const linesOf = (file: ChangedFile): number => file.linesAdded + file.linesRemoved;

export async function checkSize(args: ValueRecord, host: AdapterHost): Promise<Judgement> {
  const [maxFiles, maxLines] = [limitOf(args, "max_files"), limitOf(args, "max_lines")];
  if (maxFiles === undefined && maxLines === undefined)
    throw invalidCall("State `max_files`, `max_lines` or both.");
  const isExcluded = matcher(toWords(args["exclude"] ?? null));
  const base = await findBase(args, host);
  const files = (await changedFiles(base, host)).filter(
    (file) => !isExcluded(file.path) || !isExcluded(file.oldPath),
  );
  const lines = files.reduce((sum, file) => sum + linesOf(file), 0);
  const detail = files
    .toSorted((a, b) => linesOf(b) - linesOf(a))
    .slice(0, SHOWN_FILES)
    .map((file) => `+${file.linesAdded} -${file.linesRemoved} ${file.path}`)
    .join("\n");
  const budgets = [
    { noun: "file", used: files.length, most: maxFiles },
    { noun: "line", used: lines, most: maxLines },
  ].filter(({ most }) => most !== undefined);
  const findings = budgets
    .filter(({ used, most = 0 }) => used > most)
    .map(({ noun, used, most }, position): Finding => ({
      severity: "error",
      rule: `too-many-${noun}s`,
      message: `The change has ${counted(used, noun)}, and the budget is ${most}. Undo what the task does not need, or split it.`,
      detail: position === 0 ? detail : undefined,
    }));
  const summary = `${counted(files.length, "file")} and ${counted(lines, "line")} changed since ${base.label}`;
  return { ...judge(findings, budgets.length, summary), outputs: { files: files.length, lines } };
}

export async function checkDocs(args: ValueRecord, host: AdapterHost): Promise<Judgement> {
  const [sourceGlobs, docGlobs] = [toWords(args["sources"] ?? null), toWords(args["docs"] ?? null)];
  const [isSource, isDoc] = [matcher(sourceGlobs), matcher(docGlobs)];
  const base = await findBase(args, host);
  const [changed, old] = await Promise.all([changedFiles(base, host), filesAt(base, host)]);
  const watched = new Set([...old.keys(), ...changed.map(({ path }) => path)].filter(isSource));
  if (watched.size === 0) throw invalidCall(`\`sources\` matches no file: ${JSON.stringify(sourceGlobs)}.`);
  const sources = changed.filter(
    ({ path, oldPath }) => (isSource(path) || isSource(oldPath)) && !isDoc(path),
  );
  // To delete or only move a page describes nothing.
  const docs = changed.filter((file) => isDoc(file.path) && file.status !== "deleted" && linesOf(file) > 0);
  const findings = (docs.length > 0 ? [] : sources.slice(0, 1)).map(({ path }): Finding => ({
    severity: "error",
    rule: "docs-not-updated",
    file: path,
    message: `${counted(sources.length, "source file")} changed, and no documentation did. Describe the change in ${docGlobs.join(", ")}.`,
  }));
  const tally = `${counted(sources.length, "source file")} and ${counted(docs.length, "document")}`;
  return judge(findings, watched.size, `${tally} changed since ${base.label}`);
}

export async function checkCommits(args: ValueRecord, host: AdapterHost): Promise<Judgement> {
  const pattern = patternOf(toText(args["pattern"] ?? null));
  const base = await findBase(args, host);
  const log = [
    "log",
    "-z",
    "--no-merges",
    "--no-show-signature",
    "--no-notes",
    "--encoding=UTF-8",
    "--format=%H%B",
  ];
  const commits = base.head ? fieldsOf(await git(host, [...log, `${base.commit}..${base.head}`, "--"])) : [];
  const findings = commits.flatMap((record): Finding[] => {
    const whole = record.slice(base.commit.length).replaceAll("\r\n", "\n").trimEnd();
    const [subject = ""] = whole.split("\n");
    if (pattern.test(args["part"] === "whole" ? whole : subject)) return [];
    const message = `The message of ${record.slice(0, 7)}, ${JSON.stringify(subject)}, does not match ${String(pattern)}. Reword it.`;
    return [{ severity: "error", rule: "commit-message", message }];
  });
  if (commits.length === 0) {
    const message =
      "There is no commit since the base. Commit the change, or set `base` to an earlier commit.";
    findings.push({ severity: "error", rule: "no-commit", message });
  }
  return judge(findings, commits.length, `${counted(commits.length, "commit")} since ${base.label}`);
}

function patternOf(source: string): RegExp {
  if (source === "") throw invalidCall("`pattern` is empty, so every message would match.");
  try {
    return new RegExp(source, /\\[pP]\{|\\u\{/.test(source) ? "u" : "");
  } catch (error) {
    throw invalidCall(`\`pattern\` is no regular expression. ${(error as Error).message}.`);
  }
}
