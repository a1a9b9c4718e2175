import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { findProgram } from "./programs";

export interface ScratchPostgres {
  url: string;
  start(): Promise<void>;
  /** `immediate` is a crash: the next start has to recover. */
  stop(mode?: "fast" | "immediate"): Promise<void>;
  remove(): Promise<void>;
}

const DEBIAN = "/usr/lib/postgresql";

/** The directory of a PostgreSQL server's programs, if one is installed. */
export function findPostgres(): string | undefined {
  const debian = existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, "bin")) : [];
  const initdb = findProgram(["initdb"], debian);
  return initdb && dirname(initdb);
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** PostgreSQL refuses to run as root. */
function unprivileged(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string): number => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  return { uid: id("-u"), gid: id("-g") };
}

/** A throw-away server on loopback, with the default durability. */
export async function startScratchPostgres(programs: string): Promise<ScratchPostgres> {
  const cwd = mkdtempSync(join(tmpdir(), "postgres-"));
  const user = unprivileged();
  if (user) chownSync(cwd, user.uid, user.gid);
  const run = async (program: string, ...args: string[]): Promise<void> => {
    await promisify(execFile)(join(programs, program), ["-D", join(cwd, "data"), ...args], { cwd, ...user });
  };
  const port = await freePort();
  const options = `-p ${port} -h 127.0.0.1 -k '' -c max_connections=200`;
  const server: ScratchPostgres = {
    url: `postgresql://postgres@127.0.0.1:${port}/postgres`,
    start: () => run("pg_ctl", "start", "-o", options, "-l", join(cwd, "log")),
    stop: (mode = "fast") => run("pg_ctl", "stop", "-m", mode),
    async remove() {
      if (existsSync(join(cwd, "data/postmaster.pid"))) await server.stop("immediate");
      rmSync(cwd, { recursive: true });
    },
  };
  await run("initdb", "--auth=trust", "--username=postgres", "--encoding=UTF8", "--no-sync");
  await server.start();
  return server;
}

/** Runs work with `TEST_POSTGRES_URL` set, if it is set already or a server can be started. */
export async function withPostgres<T>(work: () => Promise<T>): Promise<T> {
  const programs = process.env.TEST_POSTGRES_URL ? undefined : findPostgres();
  const server = programs ? await startScratchPostgres(programs) : undefined;
  if (server) process.env.TEST_POSTGRES_URL = server.url;
  try {
    return await work();
  } finally {
    await server?.remove();
  }
}
