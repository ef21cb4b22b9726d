import type { AdapterSignature, Argument } from "../../plan/adapter.js";
import { types } from "../../plan/type.js";
import { MINUTE_MS } from "../signatures.js";

const paths = types.list(types.path);
const strings = types.list(types.string);
const limit = types.optional(types.number);

export const baseArgument: Argument = {
  type: types.optional(types.string),
  default: null,
  doc: "A revision; the change is all since its merge base with HEAD. By default, where the run or the branch began.",
};

function ofChange(
  name: string,
  doc: string,
  args: AdapterSignature["args"],
  outputs: AdapterSignature["outputs"] = {},
): AdapterSignature {
  return {
    name,
    kind: "check",
    doc,
    args: { ...args, base: baseArgument },
    outputs,
    timeoutMs: 10 * MINUTE_MS,
    takesStart: true,
    wholeTree: true,
  };
}

const code = {
  folder: { type: types.path, default: ".", doc: "The package's folder. Changes outside it are not judged." },
  tests: {
    type: paths,
    default: [],
    doc: "Globs of test files besides `*.test.*`, `*.spec.*` and those in `test`, `tests` and `__tests__`.",
  },
} satisfies AdapterSignature["args"];

const exceptExports: Argument = {
  type: strings,
  default: [],
  doc: "Exports that are let through, each as `name` or `file:name`. Both parts may be globs.",
};

export const tsSignatures = ofChange(
  "ts.signatures",
  "Fails on each public export that was removed or whose signature changed.",
  {
    ...code,
    entries: {
      type: paths,
      default: [],
      doc: "Globs of the entry points' sources. By default those of `package.json`, or else every file that is no test.",
    },
    except: exceptExports,
  },
);

export const tsExportsTested = ofChange(
  "ts.exports_tested",
  "Fails on each new runtime export that no running test uses.",
  { ...code, except: exceptExports },
);

export const tsCompletion = ofChange(
  "ts.completion",
  "Fails on faked completion: weakened, skipped or deleted tests, silenced errors, stubs and loosened settings.",
  {
    ...code,
    except: {
      type: strings,
      default: [],
      doc: "Findings that are let through, each as `rule`, `rule:file` or `rule:file:name`. The parts may be globs.",
    },
  },
);

export const tsImpact = ofChange("ts.impact", "Reports what the change affects.", code, {
  report: { type: types.file, doc: "The report, in Markdown." },
  exports: { type: strings, doc: "The exports that were added, changed or removed, each as `file:name`." },
  dependents: { type: paths, doc: "The modules that import a changed file, directly or not." },
  tests: { type: paths, doc: "The test files that changed or that reach a changed file." },
  untested: { type: paths, doc: "The changed code files that no test reaches." },
});

export const diffSize = ofChange(
  "diff.size",
  "Fails if the change is over its budget. State at least one of the two limits.",
  {
    max_files: { type: limit, default: null, doc: "The most files that may change." },
    max_lines: { type: limit, default: null, doc: "The most lines that may be added and removed, together." },
    exclude: { type: paths, default: [], doc: "Globs of files that do not count." },
  },
  {
    files: { type: types.number, doc: "How many files changed." },
    lines: { type: types.number, doc: "How many lines were added and removed." },
  },
);

export const diffDocs = ofChange("diff.docs", "Fails if sources changed and no documentation did.", {
  sources: { type: paths, doc: "Globs of the files whose change calls for documentation." },
  docs: {
    type: paths,
    default: ["README*", "CHANGELOG*", "docs", "doc"],
    doc: "Globs of the documentation.",
  },
});

export const diffCommits = ofChange(
  "diff.commits",
  "Fails on each commit since the base whose message does not match, and if there is no commit.",
  {
    pattern: { type: types.string, doc: "A JavaScript regular expression." },
    part: {
      type: types.choice("subject", "whole"),
      default: "subject",
      doc: "Whether it is looked for in the message's first line or in all of it.",
    },
  },
);

export const planFiles: AdapterSignature = {
  name: "plan.files",
  kind: "check",
  doc: "Reads the files that a plan means to change, for a later task's `writes`.",
  args: {
    file: { type: types.glob, doc: "The plan, in Markdown." },
    within: { type: paths, default: [], doc: "Globs that every listed file must lie within." },
    max_files: {
      type: limit,
      default: null,
      doc: "The most files that it may list. It may then list no folder or glob.",
    },
  },
  outputs: { paths: { type: paths, doc: "The listed files, folders and globs." } },
  timeoutMs: MINUTE_MS,
};
