import type { AdapterSignature, Argument } from "../../plan/adapter.js";
import { types } from "../../plan/type.js";
import { baseArgument } from "../change/signatures.js";
import { MINUTE_MS } from "../signatures.js";

type Arguments = AdapterSignature["args"];

const strings = types.list(types.string);

function inFolder(name: string, doc: string, args: Arguments): AdapterSignature {
  const folder: Argument = {
    type: types.path,
    default: ".",
    doc: "The folder that the tool runs in. `dir` sets it too.",
  };
  return {
    name,
    kind: "check",
    doc,
    args: { folder, ...args },
    outputs: {},
    timeoutMs: 60 * MINUTE_MS,
    wholeTree: true,
  };
}

function ofTests(name: string, doc: string, args: Arguments): AdapterSignature {
  const related: Argument = {
    type: types.bool,
    default: false,
    doc: "Runs only the tests that import a changed file, where that is safe and the runner can tell.",
  };
  return { ...inFolder(name, doc, { ...args, related, base: baseArgument }), takesStart: true };
}

function ofReport(name: string, format: string): AdapterSignature {
  return inFolder(name, `Runs any command, and reads the ${format} that it writes.`, {
    command: {
      type: strings,
      doc: "The program and its arguments, with no shell. `{report}` in one stands for a new path to write to.",
    },
    report: {
      type: types.optional(types.path),
      default: null,
      doc: "The file or folder that it writes. With neither this nor `{report}`, its standard output is read.",
    },
    variables: {
      type: types.map(types.scalar),
      default: {},
      doc: "Added to the environment. `{report}` works here too.",
    },
  });
}

export const tscCheck = inFolder(
  "tsc.check",
  "Checks types with the project's own compiler, and emits nothing.",
  {
    tsconfig: {
      type: types.optional(types.path),
      default: null,
      doc: "By default the folder's `tsconfig.json`. Its references are checked too.",
    },
    compiler: { type: types.choice("tsc", "vue-tsc"), default: "tsc", doc: "The program." },
  },
);

export const eslintLint = inFolder("eslint.lint", "Lints with the project's own ESLint.", {
  args: { type: strings, default: ["."], doc: "Its files and options." },
});

export const webLint = inFolder("web.lint", "Lints with ESLint, oxlint or Biome, as the project does.", {
  linter: {
    type: types.choice("auto", "eslint", "oxlint", "biome"),
    default: "auto",
    doc: "With `auto`, each that the script calls, or else each that has a configuration file.",
  },
  script: {
    type: types.string,
    default: "lint",
    doc: "The script of `package.json` that gives the linter's arguments.",
  },
});

export const vitestTests = ofTests("vitest.tests", "Runs tests with the project's own Vitest.", {
  args: { type: strings, default: [], doc: "Its filters and options." },
});

export const webTests = ofTests(
  "web.tests",
  "Runs a script of `package.json` that ends in Vitest, Jest, Mocha or `node --test`.",
  {
    script: { type: types.string, default: "test", doc: "The script's name." },
    optional_scripts: {
      type: strings,
      default: [],
      doc: "Further scripts, each run in full if `package.json` has it.",
    },
    run_elsewhere: {
      type: types.list(types.path),
      default: [],
      doc: "Globs of new test files that may go unrun, since something else runs them.",
    },
  },
);

export const webPrebuild = inFolder(
  "web.prebuild",
  "Runs the build if the tests may load what it writes, so that they never load an old one.",
  {
    script: { type: types.string, default: "build", doc: "The script that builds." },
    artifacts: { type: types.list(types.path), doc: "What the build writes." },
    always: { type: types.bool, default: false, doc: "Builds even if no test is seen to load them." },
    command: { type: strings, default: [], doc: "A test command that is no script of `package.json`." },
    further_command: { type: strings, default: [], doc: "Another such command." },
  },
);

export const junitReport = ofReport("junit.report", "JUnit XML");
export const sarifReport = ofReport("sarif.report", "SARIF");

export const npmPack: AdapterSignature = {
  ...inFolder("npm.pack", "Packs the package as npm would publish it, and runs none of its scripts.", {}),
  outputs: { package: { type: types.file, doc: "The `.tgz` file." } },
};
