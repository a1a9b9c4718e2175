import { once } from "node:events";
import { chmodSync, rmSync, statSync } from "node:fs";
import { connect, type Server } from "node:net";
import { json } from "node:stream/consumers";
import { hasCode } from "@/lib/base/errors";
import { SOCKET } from "../background";

export interface DaemonStatus {
  pid: number;
  /** Whether it is listening to the server for revocations and new policy. */
  connected: boolean;
}

/** A socket's path may be about 100 bytes long, so it is always used from inside its directory. */
function inside<T>(directory: string, work: () => T): T {
  const before = process.cwd();
  process.chdir(directory);
  try {
    return work();
  } finally {
    process.chdir(before);
  }
}

/** Undefined when no daemon answers. */
export async function askDaemon(
  directory: string,
  what: "status" | "stop",
): Promise<DaemonStatus | undefined> {
  try {
    const socket = inside(directory, () => connect(SOCKET));
    socket.setTimeout(10_000, () => socket.destroy()).write(`${what}\n`);
    return (await json(socket)) as DaemonStatus;
  } catch {
    return undefined;
  }
}

/** Listens in the working directory, unless a daemon does. Returns a check that the socket is still this one's. */
export async function takeSocket(server: Server): Promise<(() => boolean) | undefined> {
  const bind = (): Promise<unknown> => once(server.listen({ path: SOCKET, backlog: 4096 }), "listening");
  try {
    await bind();
  } catch (error) {
    if (!hasCode(error, "EADDRINUSE")) throw error;
    if (await askDaemon(".", "status")) return undefined;
    rmSync(SOCKET, { force: true });
    await bind();
  }
  chmodSync(SOCKET, 0o600);
  const inode = (): number | undefined => statSync(SOCKET, { throwIfNoEntry: false })?.ino;
  const own = inode();
  return () => inode() === own;
}
