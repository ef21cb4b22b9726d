import { defineConfig } from "vitest/config";
import { sourceDigest } from "./scripts/source-digest.js";

export default defineConfig({
  define: { TRELLIS_BUILD_DIGEST: JSON.stringify(sourceDigest()) },
  // The limit only ends a test that hangs; real tools on a busy machine may be slow.
  test: { include: ["test/**/*.test.ts"], testTimeout: 120_000, maxWorkers: "100%" },
});
