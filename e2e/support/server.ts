import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { apiClient } from "@/lib/cli/api-client";
import { scratchDatabase } from "@/lib/store/testing/databases";
import type { Dialect } from "@/lib/store/types";
import { type RunOptions, STRAZA, scratchHome, succeed } from "./commands";

/** Every test user's password. */
export const PASSWORD = "correct horse battery";

type Env = Record<string, string | undefined>;

/** Starts the built `straza serve`, and resolves once it listens. */
export async function spawnServer(args: string[], env: Env, { bin = STRAZA, prefix = [] as string[] } = {}) {
  const [program, ...words] = [...prefix, process.execPath, bin, "serve", ...args];
  const child = spawn(program, words, {
    env: env as NodeJS.ProcessEnv,
    cwd: env.HOME,
  });
  const exited = once(child, "close");
  let output = "";
  const url = await new Promise<string>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk) => {
        output += chunk;
        const listening = /listening on (\S+) /.exec(output);
        if (listening) resolve(listening[1]);
      });
    }
    exited.then(() => reject(new Error(`The server exited:\n${output}`)));
  });
  return {
    url,
    pid: child.pid!,
    output: () => output,
    async kill(signal: NodeJS.Signals = "SIGTERM") {
      child.kill(signal);
      await exited;
    },
  };
}

export interface ServerOptions {
  dialect?: Dialect;
  /** Settings, as `STRAZA_*` variables. */
  env?: Env;
}

/** The built server on an empty database, with `admin` signed in to strazactl and to the API. */
export async function startServer({ dialect, env }: ServerOptions = {}) {
  const database = await scratchDatabase(dialect);
  const adminHome = scratchHome();
  const fullEnv = {
    ...adminHome.env,
    STRAZA_ADMIN_PASSWORD: PASSWORD,
    STRAZA_DATA_DIR: database.dataDir,
    STRAZA_DATABASE_URL: database.databaseUrl,
    ...env,
  };
  const start = (listen: string, more?: Env) => spawnServer(["--listen", listen], { ...fullEnv, ...more });
  let process = await start("127.0.0.1:0");
  const { url } = process;

  /** The output of a strazactl command, run by `admin`, that must succeed. */
  const ctl = (args: string[], options?: RunOptions) => succeed(adminHome.strazactl(args, options));
  await ctl(["login", "--server", url, "--user", "admin", "--password-stdin"], { input: PASSWORD });
  const admin = apiClient(
    url,
    JSON.parse(readFileSync(join(adminHome.home, ".straza/login.json"), "utf8")).token,
  );

  return {
    url,
    publicUrl: env?.STRAZA_SERVER_PUBLIC_URL ?? url.replace("127.0.0.1", "localhost"),
    dataDir: database.dataDir,
    databaseUrl: database.databaseUrl,
    adminHome,
    admin,
    ctl,
    pid: () => process.pid,
    output: () => process.output(),
    apply: (documents: string) => ctl(["apply", "--yes", "-f", "-"], { input: documents }),
    token: async (user: string, kind: "enroll" | "gateway" | "agent" | "api") =>
      (await admin.tokens.create({ user, kind })).secret,
    /** The API as a person who has `PASSWORD`. */
    apiAs: async (name: string) =>
      apiClient(url, (await apiClient(url).auth.login({ name, password: PASSWORD })).token),
    kill: (signal?: NodeJS.Signals) => process.kill(signal),
    /** Stops the server if it runs, and starts it on the same port and data. */
    async restart(signal?: NodeJS.Signals, more?: Env) {
      await process.kill(signal);
      process = await start(new URL(url).host, more);
    },
    async close() {
      await process.kill();
      await database.remove();
      adminHome.remove();
    },
  };
}

export type Server = Awaited<ReturnType<typeof startServer>>;
