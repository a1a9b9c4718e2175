import type { Dispatcher } from "undici";
import { requestText } from "@/lib/protocol/mcp/jsonrpc";
import { SESSION_REVISIONS } from "@/lib/protocol/mcp/revisions";
import { GATEWAY_INFO } from "../translate";

const TIMEOUT_MS = 5000;

/** Whether a server turns away a client that has no token, which is how it starts an OAuth sign-in. */
export async function asksForSignIn(dispatcher: Dispatcher, address: string): Promise<boolean> {
  const { origin, pathname, search } = new URL(address);
  const params = { protocolVersion: SESSION_REVISIONS[0], capabilities: {}, clientInfo: GATEWAY_INFO };
  try {
    const { statusCode, body } = await dispatcher.request({
      origin,
      path: pathname + search,
      method: "POST",
      headers: { accept: "application/json, text/event-stream", "content-type": "application/json" },
      body: requestText("1", "initialize", JSON.stringify(params)),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    await body.dump();
    return statusCode === 401;
  } catch {
    // Publishing the App will say that it cannot be reached, and why.
    return false;
  }
}
