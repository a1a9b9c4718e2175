import { mkdirSync } from "node:fs";
import { resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { stateDirectory } from "@/lib/base/state-directory";
import { strazaBin } from "@/lib/machine/background";
import { readIfThere } from "@/lib/machine/files";
import { autostartFile, type LocalServer, localServerFile } from "@/lib/machine/local-server";
import type { Settings } from "@/lib/settings/schema";
import { SETTING_KEYS } from "@/lib/settings/variables";

export const STRAZA_COMMAND = [process.execPath, strazaBin()];

/** For a server on one laptop, leaves word of how to start it again, which a session's start does if it is down. */
export function rememberLocalServer(settings: Settings, url: string): void {
  const { host, hostname, port } = new URL(url);
  if (settings.databaseUrl || !["127.0.0.1", "localhost", "[::1]"].includes(hostname)) return;
  // The server that `straza setup` chose is not displaced by another one, such as a trial.
  const known = readIfThere(autostartFile()) !== undefined && readIfThere(localServerFile());
  if (known && new URL(JSON.parse(known).url).port !== port) return;
  const flags = ["--listen", host, "--data-dir", settings.dataDir, "--profile", settings.profile];
  const command = [
    ...STRAZA_COMMAND,
    "serve",
    ...flags,
    ...(settings.file ? ["--config", settings.file] : []),
  ];
  mkdirSync(stateDirectory(), { recursive: true, mode: 0o700 });
  // Without the variables that it was started with, it would come back with other settings.
  const env = Object.fromEntries(SETTING_KEYS.map(({ variable }) => [variable, process.env[variable]]));
  if (settings.keyFile) env.STRAZA_KEY_FILE = resolve(settings.keyFile);
  const note: LocalServer = { url, command, env, cwd: settings.dataDir };
  writeFileAtomic.sync(localServerFile(), JSON.stringify(note), { mode: 0o600 });
}
