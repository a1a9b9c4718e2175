import type { JsonObject } from "@/lib/base/json";
import type { Caller } from "../caller";
import { unattended } from "../unattended";
import type { Link } from "./link";

const RELISTEN_MS = 5000;

/** The clients that follow each of an upstream's resources. It outlasts a restart of the server. */
export class Subscriptions {
  readonly #followers = new Map<string, Set<string>>();
  #listening?: AbortController;

  followersOf(uri: string): string[] {
    return [...(this.#followers.get(uri) ?? [])];
  }

  some(test: (client: string) => boolean): boolean {
    return [...this.#followers.values()].some((clients) => [...clients].some(test));
  }

  add(uri: string, client: string): void {
    this.#followers.set(uri, (this.#followers.get(uri) ?? new Set<string>()).add(client));
  }

  /** Returns the resources that nobody follows any more. */
  remove(client: string, only?: string): string[] {
    return (only === undefined ? [...this.#followers.keys()] : [only]).filter((uri) => {
      const clients = this.#followers.get(uri);
      return clients?.delete(client) && clients.size === 0 && this.#followers.delete(uri);
    });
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
