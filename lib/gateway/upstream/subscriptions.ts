import type { JsonObject } from "@/lib/base/json";
import { LIMITS } from "@/lib/base/limits";
import { type Caller, userOf } from "../caller";
import { unattended } from "../unattended";
import type { Link } from "./link";

const RELISTEN_MS = 5000;

/** The clients that follow each of an upstream's resources. It outlasts a restart of the server. */
export class Subscriptions {
  readonly #followers = new Map<string, Set<string>>();
  /** The same the other way round: for each user, the resources that each of their clients follows. */
  readonly #byUser = new Map<string, Map<string, Set<string>>>();
  #listening?: AbortController;
  #announcing?: NodeJS.Immediate;

  /** A server may report a part of the resource that was subscribed to. */
  followersOf(uri: string): string[] {
    const cuts = [...uri.slice(0, LIMITS.subscribedUriLength).matchAll(/[/?#]/g)];
    const above = cuts.flatMap(({ index }) => [uri.slice(0, index), uri.slice(0, index + 1)]);
    return [uri, ...above].flatMap((followed) => [...(this.#followers.get(followed) ?? [])]);
  }

  some(test: (client: string) => boolean): boolean {
    return [...this.#byUser.values()].some((clients) => [...clients.keys()].some(test));
  }

  clientsOf(user: string): string[] {
    return [...(this.#byUser.get(user)?.keys() ?? [])];
  }

  /** `full` means that the client's user is at the limit, and nothing was added. */
  add(uri: string, client: string): "added" | "known" | "full" {
    const user = userOf(client);
    const clients = this.#byUser.get(user) ?? new Map<string, Set<string>>();
    const uris = clients.get(client) ?? new Set<string>();
    if (uris.has(uri)) return "known";
    const count = [...clients.values()].reduce((sum, { size }) => sum + size, 0);
    if (count >= LIMITS.subscriptionsPerUser) return "full";
    this.#byUser.set(user, clients.set(client, uris.add(uri)));
    this.#followers.set(uri, (this.#followers.get(uri) ?? new Set<string>()).add(client));
    return "added";
  }

  /** Returns the resources that nobody follows any more. */
  remove(client: string, only?: string): string[] {
    const clients = this.#byUser.get(userOf(client));
    const uris = clients?.get(client);
    if (!clients || !uris) return [];
    const left = (only === undefined ? [...uris] : [only]).filter((uri) => uris.delete(uri));
    if (uris.size === 0) clients.delete(client);
    if (clients.size === 0) this.#byUser.delete(userOf(client));
    return left.filter((uri) => {
      const followers = this.#followers.get(uri);
      return followers?.delete(client) && followers.size === 0 && this.#followers.delete(uri);
    });
  }

  /** A stateless server is sent the whole list anew, so a burst of changes becomes one request. */
  announceSoon(link: Link, timeoutSeconds: number): void {
    clearImmediate(this.#announcing);
    this.#announcing = setImmediate(() => this.announce(link, timeoutSeconds));
  }

  /** Asks a server for news of its lists and of the followed resources. */
  announce(link: Link, timeoutSeconds: number): void {
    const { connection } = link;
    const uris = [...this.#followers.keys()];
    if (!connection.stateless) {
      connection.listen();
      for (const uri of uris)
        connection.request("resources/subscribe", { uri }, { timeoutSeconds }).catch(() => {});
      return;
    }
    this.#listening?.abort();
    const listening = new AbortController();
    this.#listening = listening;
    const notifications: JsonObject = {
      toolsListChanged: true,
      promptsListChanged: true,
      resourcesListChanged: true,
      resourceSubscriptions: uris.length > 0 ? uris : undefined,
    };
    const again = (): void => {
      if (!listening.signal.aborted && !connection.closedBecause) this.announce(link, timeoutSeconds);
    };
    const caller: Caller = unattended(listening.signal);
    void connection
      .request("subscriptions/listen", { notifications }, { caller })
      .catch(() => undefined)
      .then((answer) => answer?.kind !== "error" && setTimeout(again, RELISTEN_MS).unref());
  }
}
