import { defineConfig } from "vitest/config";

export default defineConfig({
  define: { TRELLIS_BUILD_DIGEST: JSON.stringify("source") },
  // The limit only ends a test that hangs; real tools on a busy machine may be slow.
  test: { include: ["test/**/*.test.ts"], testTimeout: 120_000, maxWorkers: "100%" },
});
