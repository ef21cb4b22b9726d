import type { Finding } from "../../../plan/adapter.js";
import { isAtLeast, requireInstalled } from "../installed.js";
import { readJunit } from "../reports/junit.js";
import { placeIn, withoutForeignFrames } from "../reports/places.js";
import type { Reader } from "../reports/written.js";
import { timesGiven, toolCalledBy, type ScriptCommand } from "../scripts.js";
import type { Site } from "../site.js";
import { excerpt } from "../verdict.js";
import { readJest } from "./jest-report.js";

interface Additions {
  readonly args?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
}

export interface Runner {
  /** What makes it write its report to `path` and refuse `.only`, where it has the arguments `given`. */
  reporting(path: string, given: readonly string[], site: Site): Additions;
  readonly read: Reader;
  /** Options that would leave tests out, or take the report elsewhere. */
  readonly refused?: readonly string[];
  /** The option that selects the tests which import a file that differs from a commit. */
  readonly changedSince?: string;
  /** Whether that selection follows `require` too. */
  readonly followsRequire?: boolean;
  /** Failures that it prints, and leaves out of its report. */
  printed?(output: string, site: Site): Finding[];
}

const UNHANDLED = /^⎯+ (Uncaught Exception|Unhandled Rejection|Unhandled Error) ⎯+\n(.*)([^⎯]*)/gm;

export const vitest: Runner = {
  reporting(path, given, site) {
    const mayLackCache = isAtLeast(requireInstalled("vitest", site.folder), 2);
    const once = ["--run", ...(mayLackCache ? ["--no-cache"] : [])].filter((flag) => !given.includes(flag));
    const strictness = [
      "--allowOnly=false",
      "--dangerouslyIgnoreUnhandledErrors=false",
      "--exclude=**/.trellis/**",
    ];
    return {
      args: [...once, ...strictness, "--reporter=default", "--reporter=junit", `--outputFile.junit=${path}`],
    };
  },
  read: readJunit,
  refused: ["--allowOnly", "--dangerouslyIgnoreUnhandledErrors", "--outputFile", "--outputFile.junit"],
  changedSince: "--changed",
  printed: (output, site) =>
    Array.from(output.matchAll(UNHANDLED), ([, kind, said, stack = ""]) => ({
      severity: "error",
      rule: "unhandled",
      message: `${kind}: ${said}`,
      ...placeIn(stack, site),
      detail: excerpt(withoutForeignFrames(stack)),
    })),
};

const jest: Runner = {
  reporting(path, _given, site) {
    requireInstalled("jest", site.folder);
    return { args: ["--ci", "--watch=false", "--watchAll=false", "--json", `--outputFile=${path}`] };
  },
  read: readJest,
  refused: ["--outputFile"],
  changedSince: "--changedSince",
  followsRequire: true,
};

const mocha: Runner = {
  reporting(path, _given, site) {
    requireInstalled("mocha", site.folder);
    return { args: ["--forbid-only", "--reporter=xunit", `--reporter-option=output=${path}`] };
  },
  read: readJunit,
};

/** Node takes no option after a file, so these go by the environment. Each reporter needs a destination. */
const node: Runner = {
  reporting(path, given) {
    const reporters = timesGiven(given, "--test-reporter");
    const toTerminal = [
      ...(reporters === 0 ? ["--test-reporter=spec"] : []),
      ...(timesGiven(given, "--test-reporter-destination") === 0
        ? ["--test-reporter-destination=stdout"]
        : []),
    ];
    const destination = `--test-reporter-destination="${path.replace(/["\\]/g, "\\$&")}"`;
    const options = [process.env["NODE_OPTIONS"] ?? "", "--test-reporter=junit", destination, ...toTerminal];
    return { env: { NODE_OPTIONS: options.join(" ").trim() } };
  },
  read: readJunit,
  refused: ["--test-only"],
};

const PACKAGED = { vitest, jest, mocha };

/** The runner that a command starts, and the arguments that it gives it. */
export function runnerOf(command: ScriptCommand): { runner: Runner; given: readonly string[] } | undefined {
  const packaged = toolCalledBy(command, ["vitest", "jest", "mocha"]);
  if (packaged) return { runner: PACKAGED[packaged.program], given: packaged.args };
  const builtIn = toolCalledBy(command, ["node", "tsx"]);
  return builtIn?.args.includes("--test") ? { runner: node, given: builtIn.args } : undefined;
}
