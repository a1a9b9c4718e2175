import { tooManySubscriptions, uriTooLong } from "@/lib/answers/gateway";
import { LIMITS } from "@/lib/base/limits";
import { type Answer, failure, RPC_ERROR, result } from "@/lib/protocol/mcp/jsonrpc";
import { userOf } from "../caller";
import type { ClientRequest, Parts } from "../parts";
import type { Upstream } from "../upstream/upstream";
import { use } from "./content";
import { failureOf, upstreamFor } from "./relay";

export const pastSubscriptionLimit = (): Answer =>
  failure(RPC_ERROR.invalidRequest, tooManySubscriptions(LIMITS.subscriptionsPerUser));

/** A server is told only when the last of a resource's followers leaves. */
async function leave(upstream: Upstream, client: string, only?: string): Promise<void> {
  const { link, subscriptions, app } = upstream;
  const unfollowed = subscriptions.remove(client, only);
  if (!link || unfollowed.length === 0) return;
  if (link.connection.stateless) subscriptions.announceSoon(link, app.spec.limits.timeoutSeconds);
  else
    await Promise.allSettled(
      unfollowed.map((uri) => upstream.request(link, "resources/unsubscribe", { uri })),
    );
}

/** Clients often go without a word. At the limit, those of the user's that have no stream make way. */
function follow(
  { clients }: Parts,
  upstream: Upstream,
  uri: string,
  client: string,
): "added" | "known" | "full" {
  const { subscriptions } = upstream;
  const outcome = subscriptions.add(uri, client);
  if (outcome !== "full") return outcome;
  for (const other of subscriptions.clientsOf(userOf(client))) {
    if (other !== client && !clients.listeners.has(other)) void leave(upstream, other);
  }
  return subscriptions.add(uri, client);
}

export async function subscribe(parts: Parts, request: ClientRequest, uri: unknown): Promise<Answer> {
  if (typeof uri === "string" && uri.length > LIMITS.subscribedUriLength) {
    return failure(RPC_ERROR.invalidParams, uriTooLong(LIMITS.subscribedUriLength));
  }
  const owner = await use(parts, request, "resource.subscribed", { uri });
  if ("json" in owner) return owner;
  const { caller } = request;
  let undo: (() => void) | undefined;
  try {
    const upstream = await upstreamFor(parts, request, owner.app);
    const link = await upstream.ready();
    // Counted before the server is asked, so that requests sent together cannot pass the limit.
    const outcome = follow(parts, upstream, owner.name, caller.client.key);
    if (outcome === "full") return pastSubscriptionLimit();
    if (outcome === "added") undo = () => upstream.subscriptions.remove(caller.client.key, owner.name);
    if (link.connection.stateless) {
      upstream.subscriptions.announceSoon(link, upstream.app.spec.limits.timeoutSeconds);
      return result({});
    }
    const { answer } = await upstream.send("resources/subscribe", { uri }, caller);
    if (answer.kind === "error") undo?.();
    return answer;
  } catch (error) {
    undo?.();
    return failureOf(owner.app, error);
  }
}

/** Ends one of a client's subscriptions, or all. */
export async function unsubscribe({ pool }: Parts, client: string, only?: string): Promise<void> {
  await Promise.all(pool.all().map((upstream) => leave(upstream, client, only)));
}
