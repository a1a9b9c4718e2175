import { Agent, type IncomingMessage, request } from "node:http";
import { Agent as SecureAgent, request as secureRequest } from "node:https";

/** Node's own client, as `fetch` would add a tenth of a second to the start. */
const plain = { request, agent: new Agent({ keepAlive: true, timeout: 30_000 }) };
const secure = { request: secureRequest, agent: new SecureAgent({ keepAlive: true, timeout: 30_000 }) };

/** A request got no response. */
export class NoResponse extends Error {
  constructor(
    cause: Error,
    /** Whether the gateway may have got the request all the same. */
    readonly sent: boolean,
  ) {
    super(cause.message || ("code" in cause ? String(cause.code) : "no connection"));
  }
}

export interface Exchange {
  method: "GET" | "POST";
  headers: Record<string, string>;
  body?: string;
  /** Is handed the function that breaks the exchange off. */
  onStart(stop: () => void): void;
}

export function exchange(url: URL, { method, headers, body, onStart }: Exchange): Promise<IncomingMessage> {
  const { request, agent } = url.protocol === "https:" ? secure : plain;
  return new Promise((resolve, reject) => {
    const outgoing = request(url, { method, headers, agent }, resolve);
    let connected = false;
    outgoing.on("socket", (socket) => {
      connected = outgoing.reusedSocket;
      if (connected) return;
      socket.once(url.protocol === "https:" ? "secureConnect" : "connect", () => {
        connected = true;
      });
    });
    outgoing.on("error", (error) => reject(new NoResponse(error, connected)));
    onStart(() => outgoing.destroy());
    outgoing.end(body);
  });
}
