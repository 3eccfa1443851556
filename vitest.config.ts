import { defineConfig } from "vitest/config";

// The files that end in .long.ts are for `npm run test:long`.
export default defineConfig(({ mode }) => ({
  test: {
    include: [mode === "long" ? "test/**/*.long.ts" : "test/**/*.test.ts"],
    // Generous, because tests start processes and none of them measures time.
    testTimeout: 120_000,
    reporters: "dot",
    maxWorkers: "100%",
    // Chevrotain's hundreds of modules take a second to load for each file.
    isolate: false,
    unstubGlobals: true,
  },
}));
