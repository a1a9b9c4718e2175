import { defineConfig } from "@playwright/test";
import { findChromium } from "./scripts/programs";

export default defineConfig({
  testDir: "e2e",
  testMatch: "**/*.spec.ts",
  // Generous on purpose: no test asserts on time, so a timeout only ever means a hang.
  timeout: 180_000,
  expect: { timeout: 30_000 },
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: { actionTimeout: 30_000, launchOptions: { executablePath: findChromium() } },
});
