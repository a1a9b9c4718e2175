import { failure, RPC_ERROR } from "@/lib/protocol/mcp/jsonrpc";
import type { Caller } from "./caller";
import { NO_ABILITIES } from "./profile";

/** The key of a caller that is no MCP client. No user's name is empty. */
export const NO_CLIENT = "";

/** A caller with nobody to tell or ask, such as a flow. It can still cancel. */
export function unattended(signal: AbortSignal, key = NO_CLIENT): Caller {
  const caller: Caller = {
    client: { key, profile: NO_ABILITIES },
    signal,
    get cancelled() {
      return signal.aborted;
    },
    notify() {},
    ask: () => ({
      answer: Promise.resolve(failure(RPC_ERROR.methodNotFound, "There is no client to ask.")),
      withdraw() {},
    }),
    whenOver: (listener) => (signal.aborted ? listener() : signal.addEventListener("abort", listener)),
    hold: () => () => {},
  };
  signal.addEventListener("abort", () => caller.onCancel?.(), { once: true });
  return caller;
}
