import { defineConfig } from "@playwright/test";
import { launchOptions } from "./chromium.js";

export default defineConfig({
  testDir: "tests",
  outputDir: "../node_modules/.cache/playwright",
  forbidOnly: true,
  workers: 2,
  reporter: "list",
  timeout: 60_000,
  expect: { timeout: 15_000 },
  // A zone far from the server's shows up any date that is read as local time.
  use: { launchOptions, locale: "en-US", timezoneId: "America/Los_Angeles" },
});
