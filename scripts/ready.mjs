// Installs and builds whatever is missing or stale. It is plain JavaScript, as it runs before any install.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

const TSX = [process.execPath, "node_modules/tsx/dist/cli.mjs"];
// The last two keep `npm pack --dry-run` and `npm install --global` from passing their flags down.
const NPM_FLAGS = ["--no-audit", "--no-fund", "--loglevel=error", "--dry-run=false", "--global=false"];
const SOURCES = [
  "app",
  "bin",
  "components",
  "lib",
  "public",
  "scripts",
  "next.config.js",
  "package.json",
  "package-lock.json",
  "postcss.config.mjs",
  "tsconfig.json",
];

function filesUnder(path) {
  if (!existsSync(path)) return [];
  return statSync(path).isDirectory()
    ? readdirSync(path).flatMap((name) => filesUnder(join(path, name)))
    : [path];
}

function digestOf(inputs) {
  const hash = createHash("sha256").update(process.versions.modules);
  for (const file of inputs.flatMap(filesUnder)) {
    if (!file.endsWith(".test.ts")) hash.update(file).update(readFileSync(file));
  }
  return hash.digest("hex");
}

/** Runs the commands unless the stamp, kept among their outputs, says that they ran on these inputs. */
function step(title, inputs, stamps, commands) {
  const digest = digestOf(inputs);
  if (stamps.every((stamp) => existsSync(stamp) && readFileSync(stamp, "utf8") === digest)) return;
  console.error(`${title}…`);
  for (const stamp of stamps) rmSync(stamp, { force: true });
  for (const [program, ...args] of commands) {
    const { status } = spawnSync(program, args, {
      stdio: ["ignore", 2, 2],
      env: { JOBS: "max", ...process.env },
    });
    if (status !== 0) {
      console.error(`${title} failed. Fix the error above, then run the same command again.`);
      process.exit(1);
    }
  }
  for (const stamp of stamps) {
    mkdirSync(dirname(stamp), { recursive: true });
    writeFileSync(stamp, digest);
  }
}

// SQLite's binding is the one dependency whose install script is needed.
const install = [
  ["npm", "ci", "--include=dev", "--ignore-scripts", ...NPM_FLAGS],
  ["npm", "rebuild", "better-sqlite3", "--ignore-scripts=false", ...NPM_FLAGS],
];
// npm runs `prepare` at the end of an install of its own, which need not be done again,
// unless it kept a binding that was built for another Node.
const sqliteOpens = () =>
  spawnSync(process.execPath, ["-e", 'require("better-sqlite3")(":memory:")']).status === 0;
const justInstalled =
  ["ci", "install"].includes(process.env.npm_command) && existsSync(TSX[1]) && sqliteOpens();
step("Installing dependencies", ["package-lock.json"], ["node_modules/.ready"], justInstalled ? [] : install);
step(
  "Generating the database clients",
  ["prisma/schema", "package-lock.json"],
  ["lib/store/generated/.ready"],
  [[...TSX, "scripts/generate-clients.ts"]],
);
if (!process.argv.includes("--no-build")) {
  step("Building", SOURCES, ["dist/.ready", ".next/.ready"], [[...TSX, "scripts/build.ts"]]);
}
