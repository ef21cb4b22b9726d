import type { Program } from "../check/program.js";
import { LIMITS } from "../limits.js";
import { SourceFile, type Span } from "../source.js";
import { Problems } from "./datum.js";
import { isRuleFile, readRuleSets, rulesOf, warnOfWorktreeNorms, type Rules } from "./read.js";

/** A policy is lowered once for each profile and each `use`, and its files are read only once. */
const loaded = new WeakMap<Program, Map<string, Rules>>();

/** The rules of the files that `globs`, written at `span`, match. Mistakes are reported at their lines. */
export function loadRules(globs: readonly string[], span: Span, program: Program): Rules {
  const paths = findFiles(globs, span, program);
  const known = loaded.get(program) ?? new Map<string, Rules>();
  const key = paths.join("\0");
  const rules = known.get(key) ?? readFiles(paths, span, program);
  loaded.set(program, known.set(key, rules));
  return rules;
}

function findFiles(globs: readonly string[], span: Span, { host, reporter }: Program): string[] {
  const match = (glob: string): readonly string[] => (glob === "" ? [] : host.match(glob, span.file.path));
  const excluded = new Set(
    globs.filter((glob) => glob.startsWith("!")).flatMap((glob) => match(glob.slice(1))),
  );
  const included = globs.filter((glob) => !glob.startsWith("!"));
  if (included.length === 0 && globs[0] !== undefined)
    reporter.report("no-rule-files", span, { pattern: globs[0] });
  const matched = included.flatMap((pattern) => {
    const paths = match(pattern).filter((path) => !excluded.has(path));
    const other = paths.find((path) => !isRuleFile(path));
    if (!paths.some(isRuleFile)) reporter.report("no-rule-files", span, { pattern });
    else if (other !== undefined)
      reporter.report("rule-meaning", span, {
        message: `${other} is neither YAML nor JSON, so it is not read`,
        help: `Narrow \`${pattern}\` to the rule files.`,
      });
    return paths.filter(isRuleFile);
  });
  const paths = [...new Set(matched)];
  if (paths.length > LIMITS.files) reporter.abort("too-large", span, { what: "files", limit: LIMITS.files });
  return paths;
}

function readFiles(paths: readonly string[], at: Span, { host, reporter }: Program): Rules {
  const problems = new Problems();
  const files = paths.flatMap((path) => {
    const read = host.read(path);
    if ("text" in read) return new SourceFile(path, read.text);
    return problems.error(at, `Cannot read ${path}: ${read.problem}`) ?? [];
  });
  const sets = readRuleSets(files, problems);
  warnOfWorktreeNorms(sets, problems);
  for (const { severity, span, related, message, help } of problems.all) {
    if (severity !== "note")
      reporter.report(
        severity === "error" ? "bad-rule-file" : "rule-meaning",
        span,
        { message, help },
        related,
      );
  }
  return rulesOf(sets);
}
