import { execFileSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const port = process.env.PORT ?? "4183";
// The tests use a sub-path, as a course's web host would.
const base = "/course/workbench/";
const url = `http://localhost:${port}${base}`;
const chromium =
  process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();

export default defineConfig({
  testDir: "tests",
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  forbidOnly: Boolean(process.env.CI),
  use: {
    baseURL: url,
    viewport: { width: 1366, height: 768 },
    launchOptions: { executablePath: chromium, args: ["--disable-gpu", "--disable-quic"] },
  },
  webServer: { command: `npx vite preview --strictPort --port ${port} --base ${base}`, url },
});
