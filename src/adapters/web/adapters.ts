import type { Adapter, AdapterHost, AdapterSignature } from "../../plan/adapter.js";
import type { ValueRecord } from "../../plan/value.js";
import { outcomeOf, type Judgement } from "../outcome.js";
import { tool } from "../signatures.js";
import {
  eslintLint,
  junitReport,
  npmPack,
  sarifReport,
  tscCheck,
  vitestTests,
  webLint,
  webPrebuild,
  webTests,
} from "./signatures.js";

/** It adds to `read` the files that its result depends on, and that git may ignore. */
type Check = (args: ValueRecord, host: AdapterHost, read: string[]) => Promise<Judgement>;

const node = tool("node", "--version", { apt: "nodejs", dnf: "nodejs" });
const npm = { ...tool("npm", "--version", { brew: "node" }), statesNoVersion: true };

function running(load: () => Promise<Check>): Adapter["run"] {
  return (args, host) => {
    const read: string[] = [];
    return outcomeOf(
      async () => (await load())(args, host, read),
      () => read,
    );
  };
}

/** The versions of these `programs` in the project's `node_modules` are facts of the result. */
function ofPackage(
  signature: AdapterSignature,
  programs: readonly string[],
  load: () => Promise<Check>,
): Adapter {
  return {
    signature,
    tools: [webTests, webPrebuild, npmPack].includes(signature) ? [node, npm] : [node],
    factsOf: async (args, root) => ({
      ...(await import("./installed.js")).versionsOf(programs, args, root),
      ...((args["related"] === true || signature === webTests) &&
        (await (await import("../change/base.js")).baseFacts(args, root))),
    }),
    run: running(load),
  };
}

function ofCommand(signature: AdapterSignature, load: () => Promise<Check>): Adapter {
  return {
    signature,
    tools: [],
    factsOf: async (args, root) => (await import("./installed.js")).commandFacts(args, root),
    run: running(load),
  };
}

export const webAdapters: readonly Adapter[] = [
  ofPackage(tscCheck, ["tsc", "vue-tsc"], async () => (await import("./types/check.js")).checkTypes),
  ofPackage(eslintLint, ["eslint"], async () => (await import("./lint/check.js")).lintWithEslint),
  ofPackage(
    webLint,
    ["eslint", "oxlint", "biome"],
    async () => (await import("./lint/check.js")).lintAsProject,
  ),
  ofPackage(vitestTests, ["vitest"], async () => (await import("./tests/check.js")).testWithVitest),
  ofPackage(
    webTests,
    ["vitest", "jest", "mocha"],
    async () => (await import("./tests/check.js")).testAsProject,
  ),
  ofPackage(webPrebuild, [], async () => (await import("./tests/prebuild.js")).buildForTests),
  ofCommand(junitReport, async () => (await import("./reports/check.js")).checkJunit),
  ofCommand(sarifReport, async () => (await import("./reports/check.js")).checkSarif),
  ofPackage(npmPack, [], async () => (await import("./pack.js")).pack),
];
