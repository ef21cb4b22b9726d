import { availableParallelism } from "node:os";
import { delimiter, resolve } from "node:path";
import { defineConfig } from "vitest/config";
import { sourceDigest } from "./scripts/source-digest.js";

export default defineConfig({
  define: { TRELLIS_BUILD_DIGEST: JSON.stringify(sourceDigest()) },
  test: {
    include: ["test/**/*.test.ts"],
    env: {
      PATH: `${process.env["PATH"]}${delimiter}${resolve(".tools/bin")}`,
      // Node reads these at every start, which takes longer than most commands. Only a download needs them.
      NODE_EXTRA_CA_CERTS: "",
      CERTS_FOR_DOWNLOADS: process.env["NODE_EXTRA_CA_CERTS"] ?? "",
      // In CI, commands add annotations and compare with the job's branch. A test that wants that says so.
      CI_DEFAULT_BRANCH: "",
      CI_MERGE_REQUEST_DIFF_BASE_SHA: "",
      GITHUB_EVENT_PATH: "",
      GITHUB_ACTIONS: "",
      GITHUB_STEP_SUMMARY: "",
      GITHUB_BASE_REF: "",
    },
    hookTimeout: 120_000,
    // The limit only ends a test that hangs; real tools on a busy machine may be slow.
    testTimeout: 120_000,
    // Many tests wait for a timeout or a server.
    maxWorkers: availableParallelism() + 1,
    // Loading the source anew for each file would take a fifth of the whole time.
    isolate: false,
  },
});
