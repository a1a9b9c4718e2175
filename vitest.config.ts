import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    include: ["{lib,components,scripts,e2e}/**/*.test.ts"],
    // Tests mostly wait for the processes that they start, so the runner needs no core of its own.
    maxWorkers: "100%",
    // Generous on purpose: no test asserts on time, so a timeout only ever means a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000, interval: 25 } },
  },
});
