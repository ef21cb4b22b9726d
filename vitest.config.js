import { delimiter, resolve } from "node:path";
import { defineConfig } from "vitest/config";
import { sourceDigest } from "./scripts/source-digest.js";

export default defineConfig({
  define: { TRELLIS_BUILD_DIGEST: JSON.stringify(sourceDigest()) },
  test: {
    include: ["test/**/*.test.ts"],
    env: {
      PATH: `${process.env["PATH"]}${delimiter}${resolve(".tools/bin")}`,
      // Under GitHub Actions, commands add annotations. A test that wants them says so.
      GITHUB_ACTIONS: "",
      GITHUB_STEP_SUMMARY: "",
      GITHUB_BASE_REF: "",
    },
    hookTimeout: 120_000,
    // The limit only ends a test that hangs; real tools on a busy machine may be slow.
    testTimeout: 120_000,
    maxWorkers: "100%",
    // Loading the source anew for each file would take a fifth of the whole time.
    isolate: false,
  },
});
