import { defineConfig } from "vitest/config";

// These tests need Neovim, code-server and Chromium, so their names keep them out of `npm test`.
export default defineConfig({
  test: {
    include: ["test/editors/*.editor.ts"],
    fileParallelism: false,
    // Generous, because none of the tests measures time.
    testTimeout: 300_000,
    expect: { poll: { timeout: 90_000 } },
    reporters: "dot",
  },
});
