import type { Dispatcher } from "undici";
import { messageOf } from "@/lib/base/errors";
import { scrubber } from "@/lib/secrets/scrub";
import { type Definition, definitionsOf } from "../catalog/catalog";
import { hasRoots, type Profile } from "../profile";
import { Connection, type ConnectionEvents } from "./connection";
import { type Agreement, drain, shakeHands } from "./handshake";
import type { Launch } from "./launch";
import { UpstreamFailure } from "./transport";

/** A connection whose handshake is done. */
export interface Link extends Agreement {
  connection: Connection;
}

export interface LinkOptions {
  launch: Launch;
  profile: Profile;
  dispatcher: Dispatcher;
  events: ConnectionEvents;
  seconds: number;
  stopping: AbortSignal;
}

export async function listTools(
  { connection, greeting }: Link,
  timeoutSeconds: number,
): Promise<Definition[]> {
  if (!greeting.capabilities.tools) return [];
  const listed = await drain("tools/list", "tools", (params) =>
    connection.request("tools/list", params, { timeoutSeconds }),
  );
  return definitionsOf(listed);
}

function connect({ launch, dispatcher, events }: LinkOptions): Connection {
  try {
    return new Connection(launch, dispatcher, events);
  } catch (error) {
    const cause = `its command could not be started (${scrubber(launch.secrets).text(messageOf(error))})`;
    events.closed(cause);
    throw new UpstreamFailure(cause, "no");
  }
}

/** Starts or reaches a server and reads its tools, all within the time given. Nothing is left on failure. */
export async function openLink(options: LinkOptions): Promise<{ link: Link; tools: Definition[] }> {
  const { profile, seconds, stopping } = options;
  if (stopping.aborted) throw new UpstreamFailure("the gateway is stopping", "no");
  const connection = connect(options);
  const stop = (): void => void connection.close("the gateway is stopping");
  const timer = setTimeout(() => connection.close(`it did not start within ${seconds} s`), seconds * 1000);
  stopping.addEventListener("abort", stop);
  try {
    const link = { connection, ...(await shakeHands(connection, profile, seconds)) };
    // A server asks for roots as it starts, and drops the request if there is no stream for it yet.
    if (hasRoots(link.profile)) connection.listen();
    return { link, tools: await listTools(link, seconds) };
  } catch (error) {
    await connection.close(messageOf(error));
    throw new UpstreamFailure(messageOf(error), "no");
  } finally {
    clearTimeout(timer);
    stopping.removeEventListener("abort", stop);
  }
}
