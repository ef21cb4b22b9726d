import { writeFileSync } from "node:fs";
import { join } from "node:path";
import picomatch from "picomatch";
import type { AdapterHost } from "../../../plan/adapter.js";
import { counted } from "../../../plan/counted.js";
import { toWords, type ValueRecord } from "../../../plan/value.js";
import { invalidCall, judge, type Judgement } from "../../outcome.js";
import { matcher, type Matcher } from "../arguments.js";
import { findBase, type Base } from "../base.js";
import { readChange, type Change } from "./change.js";
import { hiddenIssues } from "./completion/hidden.js";
import { issue, RULES } from "./completion/rules.js";
import { impactReport, NO_IMPACT } from "./impact-report.js";
import { exportException, ruleException, type Exception, type Issue } from "./issue.js";
import { isCode, isManifest, isSettings, isSnapshot, isTsconfig } from "./kinds.js";

// The analyses are imported only once a file of their kind has changed, since ts-morph is slow to load.

/** A change, and the words that every check says of it. */
class Review {
  private constructor(
    readonly change: Change,
    readonly base: Base,
    private readonly args: ValueRecord,
  ) {}

  static async of(args: ValueRecord, host: AdapterHost): Promise<Review> {
    const base = await findBase(args, host);
    return new Review(await readChange(args, base, host), base, args);
  }

  touches(...kinds: Matcher[]): boolean {
    return this.change.files.some(({ path, oldPath }) => kinds.some((is) => is(path) || is(oldPath)));
  }

  /** Every code file was compared with the base, so an unchanged project has been examined too. */
  judge(issues: readonly Issue[], examined: string, exceptionOf: (entry: string) => Exception): Judgement {
    const { before, after, files, isJudged } = this.change;
    const isCounted = (path: string): boolean => isCode(path) && isJudged(path);
    const compared = new Set([...before.keys(), ...after.keys()].filter(isCounted)).size;
    const changed = files.filter(({ path, oldPath }) => isCounted(path) || isCounted(oldPath)).length;
    const exceptions = toWords(this.args["except"] ?? null).map(exceptionOf);
    const kept = issues.filter((each) => !exceptions.some((permits) => permits(each)));
    const parts = [
      `${changed} of ${counted(compared, "code file")} changed since ${this.base.label}`,
      examined,
      kept.length < issues.length ? `${issues.length - kept.length} let through by \`except\`` : "",
    ];
    const findings = kept.map(({ name: _name, ...finding }) => finding);
    return judge(findings, compared, parts.filter(Boolean).join(", "));
  }
}

export async function checkSignatures(args: ValueRecord, host: AdapterHost): Promise<Judgement> {
  const review = await Review.of(args, host);
  const { change } = review;
  const entries = toWords(args["entries"] ?? null);
  const code = [...change.before.keys(), ...change.after.keys()].filter(isCode);
  const unmatched = entries.find((glob) => !glob.startsWith("!") && !code.some(matcher([glob])));
  if (unmatched !== undefined)
    throw invalidCall(
      `\`${unmatched}\` in \`entries\` matches no code file. Give paths from the project's root.`,
    );
  if (
    !review.touches((path) => isCode(path) && !change.isTest(path), matcher(entries), isManifest, isTsconfig)
  )
    return review.judge([], "", exportException);
  const { issues, exports } = (await import("./surface/signatures.js")).compareSignatures(change, entries);
  return review.judge(issues, `${counted(exports, "public export")} compared`, exportException);
}

export async function checkExportsTested(args: ValueRecord, host: AdapterHost): Promise<Judgement> {
  const review = await Review.of(args, host);
  const { issues, added } = review.touches(isCode)
    ? (await import("./tested.js")).findUntested(review.change)
    : { issues: [], added: 0 };
  return review.judge(issues, counted(added, "new export"), exportException);
}

export async function checkCompletion(args: ValueRecord, host: AdapterHost): Promise<Judgement> {
  for (const entry of toWords(args["except"] ?? null)) {
    const [rule] = entry.split(":");
    if (!rule || !RULES.some((each) => picomatch.isMatch(each, rule)))
      throw invalidCall(`\`${entry}\` in \`except\` starts with no rule. The rules are ${RULES.join(", ")}.`);
  }
  const review = await Review.of(args, host);
  const { change } = review;
  const issues = review.touches(isCode, isSettings)
    ? (await import("./completion/completion.js")).findFakes(change)
    : [];
  issues.push(...(await hiddenIssues(change, review.base, host)));
  for (const { path: file, linesRemoved } of change.files)
    if (isSnapshot(file) && change.isJudged(file) && linesRemoved > 0)
      issues.push(
        issue(
          "assertion-changed",
          { file, line: 1, name: "snapshot" },
          "A stored snapshot changed. Make sure that the new result is right.",
          "warning",
        ),
      );
  return review.judge(issues, "", ruleException);
}

export async function reportImpact(args: ValueRecord, host: AdapterHost): Promise<Judgement> {
  const review = await Review.of(args, host);
  const { change } = review;
  const isImportable: Matcher = (path) => /\.(?:json|css|scss|less|svg|vue|svelte)$/.test(path);
  const impact = review.touches(isCode, isImportable)
    ? (await import("./impact.js")).findImpact(change)
    : NO_IMPACT;
  const { exports, dependents, tests, untested } = impact;
  const report = join(host.workDir, "impact.md");
  writeFileSync(
    report,
    impactReport(
      impact,
      change.files.filter(({ path }) => change.isJudged(path)),
      review.base.label,
    ),
  );
  const tally = [
    counted(exports.length, "export"),
    counted(dependents.length, "dependent"),
    counted(tests.length, "test file"),
    `${counted(untested.length, "file")} that no test reaches`,
  ];
  const outputs = {
    report,
    exports: exports.map(({ file, name }) => `${file}:${name}`),
    dependents,
    tests,
    untested,
  };
  return { ...review.judge([], tally.join(", "), exportException), outputs };
}
