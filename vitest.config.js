import { defineConfig } from "vitest/config";
import { sourceDigest } from "./scripts/source-digest.js";

export default defineConfig({
  define: { TRELLIS_BUILD_DIGEST: JSON.stringify(sourceDigest()) },
  test: {
    include: ["test/**/*.test.ts"],
    // Under GitHub Actions, commands add annotations. A test that wants them says so.
    env: { GITHUB_ACTIONS: "", GITHUB_STEP_SUMMARY: "", GITHUB_BASE_REF: "" },
    // The limit only ends a test that hangs; real tools on a busy machine may be slow.
    testTimeout: 120_000,
    maxWorkers: "100%",
    // Loading the source anew for each file would take a fifth of the whole time.
    isolate: false,
  },
});
