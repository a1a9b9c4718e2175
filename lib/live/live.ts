import { Mutex } from "async-mutex";
import { Refusal } from "@/lib/base/errors";
import type { Db, Row } from "@/lib/store/types";
import type { Config } from "./config";

/** A replica that has not seen the database for this long no longer trusts what it has cached. */
const LEASE_MS = 5000;

/** Past this many, it is cheaper to forget all cached standing than to remember who is excepted from it. */
export const MOST_ENDED = 10_000;

/** A database that has gone silent must not hold up the denial, or the next check. */
function inTime<T>(query: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error("The database did not answer.")), LEASE_MS);
    query.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

interface Identity {
  readonly version: number;
  /** The sessions that have ended since this object was made. That is too common to drop every cache for. */
  readonly ended: Set<string>;
}

export interface LiveState {
  readonly config: Config;
  /** Replaced whenever a user, token or machine changes, or a session is revoked. Key caches of standing by it. */
  readonly identity: Identity;
}

/** The replica's copy of what decisions need, so that an ordinary decision reads no database. */
export class Live {
  #state?: LiveState;
  #checkedAt = 0;
  #sessionsEnded = 0;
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
    const workspace = await inTime(this.db.workspace.findFirstOrThrow());
    const { epoch, configVersion, sessionsEnded } = workspace;
    const known = this.#state?.config.epoch === epoch ? this.#state : undefined;
    const state = {
      config: known?.config.version === configVersion ? known.config : await this.readConfig(),
      identity: await this.#identityAt(workspace, known?.identity),
    };
    const previous = this.#state;
    this.#state = state;
    this.#checkedAt = startedAt;
    this.#sessionsEnded = sessionsEnded;
    if (previous && (state.config !== previous.config || state.identity !== previous.identity)) {
      for (const listener of this.#listeners) listener(state, previous);
    }
    return state;
  }

  async #identityAt({ identityVersion, sessionsEnded }: Row.Workspace, known?: Identity): Promise<Identity> {
    const news = sessionsEnded - this.#sessionsEnded;
    if (known?.version !== identityVersion || known.ended.size + news > MOST_ENDED)
      return { version: identityVersion, ended: new Set() };
    if (news > 0) {
      const where = { endNumber: { gt: this.#sessionsEnded, lte: sessionsEnded } };
      const sessions = await inTime(this.db.session.findMany({ where, select: { id: true } }));
      for (const { id } of sessions) known.ended.add(id);
    }
    return known;
  }
}
