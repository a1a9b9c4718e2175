import { Mutex } from "async-mutex";
import { Refusal } from "@/lib/base/errors";
import type { Db } from "@/lib/store/types";
import type { Config } from "./config";

/** A replica that has not seen the database for this long no longer trusts what it has cached. */
const LEASE_MS = 5000;

/** A database that has gone silent must not hold up the denial, or the next check. */
function inTime<T>(query: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error("The database did not answer.")), LEASE_MS);
    query.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

export interface LiveState {
  readonly config: Config;
  /** Replaced whenever a user, token, machine or session changes. Key caches of standing by it. */
  readonly identity: { readonly version: number };
}

/** The replica's copy of what decisions need, so that an ordinary decision reads no database. */
export class Live {
  #state?: LiveState;
  #checkedAt = 0;
  #queued?: Promise<LiveState>;
  readonly #checking = new Mutex();
  readonly #listeners = new Set<(state: LiveState, previous: LiveState) => void>();

  constructor(
    private readonly db: Db,
    private readonly readConfig: () => Promise<Config>,
  ) {}

  /** The cached state while its lease holds. Past it, a fresh one or a refusal. */
  async current(): Promise<LiveState> {
    const age = Date.now() - this.#checkedAt;
    if (this.#state && age >= 0 && age < LEASE_MS) return this.#state;
    return this.refresh().catch((cause) => {
      throw new Refusal(
        "SERVICE_UNAVAILABLE",
        "The server cannot reach its database, so it cannot tell whether its policy is current. Retry in a moment.",
        { cause },
      );
    });
  }

  /** A state that includes everything committed before this call. */
  refresh(): Promise<LiveState> {
    this.#queued ??= this.#checking.runExclusive(() => {
      this.#queued = undefined;
      return this.#check();
    });
    return this.#queued;
  }

  /** Calls back after each change, wherever it was made. Returns the function that stops that. */
  onChange(listener: (state: LiveState, previous: LiveState) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  async #check(): Promise<LiveState> {
    const startedAt = Date.now();
    const { epoch, configVersion, identityVersion } = await inTime(this.db.workspace.findFirstOrThrow());
    const known = this.#state?.config.epoch === epoch ? this.#state : undefined;
    const state = {
      config: known?.config.version === configVersion ? known.config : await this.readConfig(),
      identity: known?.identity.version === identityVersion ? known.identity : { version: identityVersion },
    };
    const previous = this.#state;
    this.#state = state;
    this.#checkedAt = startedAt;
    if (previous && (state.config !== previous.config || state.identity !== previous.identity)) {
      for (const listener of this.#listeners) listener(state, previous);
    }
    return state;
  }
}
