import { join } from "node:path";
import { hasCode, isRefusal } from "@/lib/base/errors";
import { stateDirectory } from "@/lib/base/state-directory";
import { detach } from "./background";
import { readIfThere } from "./files";
import type { Machine } from "./machine";

const START_MS = 20_000;

/** What a server on this machine leaves in `local-server.json` each time it starts. */
export interface LocalServer {
  url: string;
  command: string[];
  env: Record<string, string | undefined>;
  cwd: string;
}

export const localServerFile = (): string => join(stateDirectory(), "local-server.json");

/** `straza setup` makes this file. Without it, a server that was stopped stays stopped. */
export const autostartFile = (): string => join(stateDirectory(), "start-local-server");

/** The server on this machine that answers at that address, if there is one. */
export function localServerAt(server: string): LocalServer | undefined {
  const local: LocalServer | undefined = JSON.parse(readIfThere(localServerFile()) ?? "null") ?? undefined;
  const { hostname, port } = new URL(server);
  const isLoopback = ["localhost", "127.0.0.1", "[::1]"].includes(hostname);
  return local && isLoopback && new URL(local.url).port === port ? local : undefined;
}

const isDown = (error: unknown): boolean => isRefusal(error) && hasCode(error.cause, "ECONNREFUSED");

/** Makes a request, first bringing up the laptop's own server if it is down, as after a reboot. */
export async function withLocalServer<T>(
  { server }: Pick<Machine, "server">,
  request: () => Promise<T>,
): Promise<T> {
  let deadline: number | undefined;
  for (;;) {
    try {
      return await request();
    } catch (error) {
      if (deadline === undefined) {
        const local = isDown(error) && readIfThere(autostartFile()) !== undefined && localServerAt(server);
        if (!local) throw error;
        await detach(local.command, { ...local, log: join(stateDirectory(), "local-server.log") });
        deadline = Date.now() + START_MS;
      }
      if (!isRefusal(error) || error.code !== "SERVICE_UNAVAILABLE" || Date.now() > deadline) throw error;
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
  }
}
