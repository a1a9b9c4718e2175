import { replicaSilent } from "@/lib/answers/gateway";
import { newId } from "@/lib/base/id";
import { type JsonObject, parseJson, stringifyJson } from "@/lib/base/json";
import type { Core } from "@/lib/core/core";
import { type Answer, failure, RPC_ERROR, requestText } from "@/lib/protocol/mcp/jsonrpc";
import { readStanding } from "@/lib/sessions/standing";
import { type Caller, type Client, userOf } from "../caller";
import type { ClientRequest } from "../parts";
import type { Clients } from "../serve/clients";
import { Peers } from "../serve/peers";
import { unattended } from "../unattended";

/** A client's request, as another replica is told of it. `params` is JSON text. */
interface Sought {
  session: string;
  client: Client;
  app?: string;
  method: string;
  params: string;
}

type Message = { id: string } & ({ kind: "sought"; request: Sought } | { kind: "gone" } | Said);

/** What a replica that has the task sends back. `working` is repeated until it has the answer. */
type Said = { replica: string } & (
  | { kind: "working" }
  | { kind: "event"; json: string }
  | { kind: "answer"; answer: Answer }
);

/** This replica's tasks. */
export interface TaskHolder {
  has(user: string, method: string, params: JsonObject): boolean;
  answer(request: ClientRequest): Promise<Answer>;
}

/** How long other replicas get to say that they have something. Only a missing task waits out the first. */
const SEEK_MS = { first: 5000, all: 1500 };
const HEARTBEAT_MS = 2000;
const SILENCE_MS = 4 * HEARTBEAT_MS;

/** A task lives with a process or session on one replica, and a request about it may reach any. */
export class TaskRelay {
  readonly #replica = newId();
  readonly #peers: Peers<Message>;
  readonly #seeking = new Map<string, (said: Said) => void>();
  readonly #serving = new Map<string, AbortController>();

  constructor(
    private readonly core: Core,
    private readonly clients: Clients,
    private readonly holder: TaskHolder,
  ) {
    this.#peers = new Peers(core, "tasks", (message) => {
      if (message.kind === "gone") this.#serving.get(message.id)?.abort();
      else if (message.kind !== "sought") this.#seeking.get(message.id)?.(message);
      else void core.jobs.run("relayed task", () => this.#serve(message.id, message.request));
    });
  }

  /** The answer of the first other replica that has one, or of `all` that have. */
  async seek(request: ClientRequest, wanted: "first" | "all"): Promise<Answer[]> {
    if (!this.core.store.notices) return [];
    const { agent, app, method, params, caller } = request;
    const id = newId();
    const working = new Set<string>();
    const answers = new Map<string, Answer>();
    await new Promise<void>((resolve) => {
      let sought = false;
      const settle = (): void => {
        const complete = sought && [...working].every((replica) => answers.has(replica));
        if (complete || (wanted === "first" && answers.size > 0)) end();
      };
      const seeking = setTimeout(() => {
        sought = true;
        settle();
      }, SEEK_MS[wanted]);
      const silence = setTimeout(() => end(), SILENCE_MS);
      const end = (): void => resolve(void [seeking, silence].map(clearTimeout));
      this.#seeking.set(id, (said) => {
        working.add(said.replica);
        silence.refresh();
        if (said.kind === "event") caller.notify(said.json);
        if (said.kind === "answer") answers.set(said.replica, said.answer);
        settle();
      });
      caller.whenOver(end);
      const asked = {
        session: agent.session,
        client: caller.client,
        app,
        method,
        params: stringifyJson(params),
      };
      this.#peers.send({ kind: "sought", id, request: asked });
    });
    this.#seeking.delete(id);
    if (working.size === answers.size) return [...answers.values()];
    this.#peers.send({ kind: "gone", id });
    return [...answers.values(), failure(RPC_ERROR.internal, replicaSilent())];
  }

  async #serve(id: string, { session, client, app, method, params: text }: Sought): Promise<void> {
    const params = parseJson(text) as JsonObject;
    if (!this.holder.has(userOf(client.key), method, params)) return;
    const { core } = this;
    const from = { id, replica: this.#replica };
    const beat = (): void => this.#peers.send({ ...from, kind: "working" });
    const over = new AbortController();
    const caller = this.#callerFor(client, over.signal, (json) =>
      this.#peers.send({ ...from, kind: "event", json }),
    );
    const heartbeat = setInterval(beat, HEARTBEAT_MS);
    const stop = (): void => over.abort();
    beat();
    this.#serving.set(id, over);
    core.jobs.stopping.addEventListener("abort", stop);
    try {
      const at = { agent: await readStanding(core.db, session), state: await core.live.current(), app };
      const answer = await this.holder.answer({
        ...at,
        method,
        params,
        stateless: false,
        caller,
        header: () => null,
      });
      this.#peers.send({ ...from, kind: "answer", answer });
    } finally {
      clearInterval(heartbeat);
      this.#serving.delete(id);
      core.jobs.stopping.removeEventListener("abort", stop);
      stop();
    }
  }

  /** The client's answer to a question finds this replica as any does. */
  #callerFor(client: Client, signal: AbortSignal, notify: (json: string) => void): Caller {
    return Object.assign(unattended(signal), {
      client,
      notify,
      ask: (method: string, params?: string) => {
        const question = this.clients.question(client);
        notify(requestText(question.id, method, params));
        return question;
      },
    });
  }
}
