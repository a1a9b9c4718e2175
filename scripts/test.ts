/** Runs the tests and the browser tests. With `--all` it also installs the optional suites, and skips none. */
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { chromium } from "@playwright/test";
import { packagePath } from "@/lib/base/package-root";
import { findPostgres, withPostgres } from "./postgres";
import { findChromium, findProgram } from "./programs";
import { installSidePackages } from "./side-packages";

interface OptionalSuite {
  name: string;
  what: string;
  /** Gets the suite ready. Returns why it cannot run, if it cannot. */
  prepare(): string | undefined;
}

const all = process.argv.includes("--all");
const NOT_ASKED = "it is a large download; run: npm test -- --all";

function run(program: string, ...args: string[]): boolean {
  return spawnSync(program, args, { stdio: "inherit" }).status === 0;
}

const tool = (name: string): string => packagePath("node_modules/.bin", name);

function sidePackages(folder: string): OptionalSuite["prepare"] {
  return () => (all ? void installSidePackages(folder) : NOT_ASKED);
}

const OPTIONAL: OptionalSuite[] = [
  {
    name: "postgres",
    what: "everything on PostgreSQL, and the replica faults",
    prepare: () => (findPostgres() ? undefined : "no PostgreSQL server is installed"),
  },
  {
    name: "disk-full",
    what: "SQLite on a disk that fills up",
    prepare: () =>
      spawnSync("unshare", ["-rm", "true"]).status === 0 ? undefined : "it needs Linux's unshare",
  },
  {
    name: "harnesses",
    what: "the real Claude Code, Codex and Gemini CLI",
    prepare: sidePackages("e2e/harnesses"),
  },
  { name: "conformance", what: "the MCP conformance suite", prepare: sidePackages("e2e/conformance") },
  { name: "package", what: "installing the packed tarball", prepare: () => (all ? undefined : NOT_ASKED) },
];

function ensureChromium(): void {
  if (findChromium() || existsSync(chromium.executablePath())) return;
  console.log("Installing Chromium for the browser tests…");
  const fromDebian = process.getuid?.() === 0 && findProgram(["apt-get"]);
  if (fromDebian && run("apt-get", "update", "-qq") && run("apt-get", "install", "-qqy", "chromium")) return;
  if (run(tool("playwright"), "install", "chromium")) return;
  throw new Error("Chromium could not be installed. Install it, or name a copy in CHROMIUM_PATH.");
}

/** Runs a test runner that writes a JSON report under `.cache/`. */
function runReported<Report>(name: string, ...args: string[]): { ok: boolean; report: Report } {
  const file = packagePath(".cache", `${name}.json`);
  rmSync(file, { force: true });
  process.env.PLAYWRIGHT_JSON_OUTPUT_FILE = file;
  const ok = run(tool(name), ...args);
  return { ok, report: JSON.parse(readFileSync(file, "utf8")) };
}

async function runTests(): Promise<boolean> {
  const vitest = runReported<{ numPassedTests: number; numFailedTests: number }>(
    "vitest",
    ...["run", "--reporter=default", "--reporter=json", "--outputFile=.cache/vitest.json"],
  );
  const browser = runReported<{ stats: { expected: number; unexpected: number } }>(
    "playwright",
    "test",
    "--reporter=list,json",
  );
  for (const { what, reason } of skipped) console.log(`Skipped ${what}: ${reason}.`);
  const { expected, unexpected } = browser.report.stats;
  console.log(
    `${vitest.report.numPassedTests + expected} passed, ${vitest.report.numFailedTests + unexpected} failed`,
  );
  return vitest.ok && browser.ok;
}

ensureChromium();
const suites = OPTIONAL.map((suite) => ({ ...suite, reason: suite.prepare() }));
const skipped = suites.filter((suite) => suite.reason);
if (all && skipped[0]) throw new Error(`Cannot run ${skipped[0].what}: ${skipped[0].reason}.`);
process.env.TEST_SUITES = suites.flatMap((suite) => (suite.reason ? [] : suite.name)).join();
process.exitCode = (await withPostgres(runTests)) ? 0 : 1;
