import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { Effort } from "../effort";
import { localDisk } from "../local-disk";
import { compileGlob } from "../match/glob";
import { cleanPath, Place } from "../paths";
import { kim } from "../testing/policies";
import { STAND_INS, shellLine } from "../testing/shell-lines";
import { quoteArgv } from "./quote";
import { readShell } from "./read";
import type { Command } from "./types";
import { hasUnknown, replaceUnknown } from "./unknown";

const root = realpathSync(mkdtempSync(join(tmpdir(), "bash-")));
const [bin, work] = [join(root, "bin"), join(root, "work")];
mkdirSync(bin);
mkdirSync(join(work, "sub"), { recursive: true });
writeFileSync(join(work, "sub/keep"), "");
for (const name of STAND_INS) {
  const record = `IFS='\x1f'; printf '%s\x1e' "${name}\x1f$*" >&3; exit ${name === STAND_INS.at(-1) ? 1 : 0}`;
  writeFileSync(join(bin, name), `#!/bin/sh\n${record}\n`, { mode: 0o755 });
}
afterAll(() => rmSync(root, { recursive: true }));

const read = (line: string) =>
  readShell(line, new Place(kim, { kind: "tool.pre", workspace: work, home: work }, new Effort(), localDisk));

/** What real bash runs and writes for a line, with nothing on its PATH but the stand-ins. */
function runInBash(line: string) {
  const { output } = spawnSync("/bin/bash", ["--norc", "-O", "expand_aliases", "-c", line], {
    cwd: work,
    env: { PATH: bin, HOME: work },
    stdio: ["ignore", "ignore", "ignore", "pipe"],
    encoding: "utf8",
  });
  const files = readdirSync(work, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".out"))
    .map((name) => join(work, name));
  for (const file of files) rmSync(file);
  const commands = String(output[3]).split("\x1e").slice(0, -1);
  return { commands: commands.map((command) => command.split("\x1f")), files };
}

/** The reader must know every word that it claims to know, and always the command's own tag. */
function accountsFor({ argv }: Command, ran: string[]) {
  if (!argv.some(hasUnknown)) return JSON.stringify(argv) === JSON.stringify(ran);
  const glob = argv.map((word) => replaceUnknown(word, "*")).join("");
  return (
    argv.includes(ran.find((word) => /^t\d+$/.test(word))!) &&
    compileGlob(glob.replace(/\s/g, ""))(ran.join("").replace(/\s/g, ""))
  );
}

test("no command that real bash runs, and no file that it writes, is missed", () => {
  let commandsRun = 0;
  const property = fc.property(shellLine, (line) => {
    const reading = read(line);
    const { commands, files } = runInBash(line);
    commandsRun += commands.length;
    const written = reading.redirections.map(({ path }) => cleanPath(path));
    expect(reading.error).toBeUndefined();
    expect(commands.filter((ran) => !reading.commands.some((command) => accountsFor(command, ran)))).toEqual(
      [],
    );
    expect(files.filter((file) => !written.includes(file))).toEqual([]);
  });
  fc.assert(property, { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 600) });
  expect(commandsRun).toBeGreaterThan(1000);
});

test("a quoted argument vector is read back word for word", () => {
  const word = fc.oneof(
    fc.string(),
    fc.constantFrom("if", "a=b", "~", "{a,b}", "*", "it's", "a\nb", "time", "!"),
  );
  const property = fc.property(fc.array(word, { minLength: 1, maxLength: 5 }), (argv) => {
    expect(read(quoteArgv(argv)).commands[0].argv).toEqual(argv);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("a repeated command keeps its own directory, files, input and quoting", () => {
  const removals = read("rm a; cd sub; rm a; rm 'a'").commands.filter(({ program }) => program === "rm");
  expect(removals.map(({ files, words }) => [files[0].path, words[1].source])).toEqual([
    [`${work}/a`, "a"],
    [`${work}/sub/a`, "a"],
    [`${work}/sub/a`, "'a'"],
  ]);
  const shells = read("bash; echo ls | bash; bash").commands.filter(({ program }) => program === "bash");
  expect(shells.map(({ args }) => args.flags.length)).toEqual([1, 0, 1]);
});
