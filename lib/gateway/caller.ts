import type { Answer } from "@/lib/protocol/mcp/jsonrpc";
import { LOG_LEVELS } from "@/lib/protocol/mcp/revisions";
import { type Profile, STATELESS } from "./profile";

/** One MCP client of one user. */
export interface Client {
  /** Begins with the user's name, so nothing that a client sends can name another user's client. */
  readonly key: string;
  readonly profile: Profile;
  logLevel?: string;
}

export const userOf = (clientKey: string): string => clientKey.slice(0, clientKey.indexOf(" "));

/** A server's request that a client has yet to answer. */
export interface Question {
  answer: Promise<Answer>;
  withdraw(): void;
}

/** The client's side of one request, while it runs. */
export interface Caller {
  readonly client: Client;
  readonly cancelled: boolean;
  /** Made on first use, which an ordinary call never comes to. */
  readonly signal: AbortSignal;
  /** Set by whoever has the request at the moment. */
  onCancel?: () => void;
  notify(json: string): void;
  ask(method: string, params?: string): Question;
  /** Runs the listener once, when the request ends or its client has gone. */
  whenOver(listener: () => void): void;
  /** The call has begun to wait for a person. Returns the function to call when the wait is over. */
  hold(ref: string): () => void;
}

export function wantsLog({ profile, logLevel }: Client, level: unknown): boolean {
  if (logLevel === undefined) return profile !== STATELESS;
  return LOG_LEVELS.indexOf(level) >= LOG_LEVELS.indexOf(logLevel);
}
