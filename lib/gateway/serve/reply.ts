import { heldForApproval } from "@/lib/answers/gateway";
import { parseJson, stringifyJson } from "@/lib/base/json";
import {
  type Answer,
  failure,
  notificationText,
  RPC_ERROR,
  requestText,
  responseText,
} from "@/lib/protocol/mcp/jsonrpc";
import { rawMembers } from "@/lib/protocol/mcp/raw";
import type { Caller, Client, Question } from "../caller";
import { STATELESS } from "../profile";
import type { Clients } from "./clients";
import { EventStream, KEEP_ALIVE_MS } from "./stream";

/** The stateless revision gives these errors an HTTP status of their own. */
const STATUS = new Map<unknown, number>([
  [RPC_ERROR.methodNotFound, 404],
  [RPC_ERROR.headerMismatch, 400],
  [RPC_ERROR.missingCapability, 400],
  [RPC_ERROR.unsupportedVersion, 400],
]);

export function jsonResponse(id: string, answer: Answer, status = 200, headers?: object): Response {
  return new Response(responseText(id, answer), {
    status,
    headers: { "content-type": "application/json", ...headers },
  });
}

const CANCELLED = "notifications/cancelled";

/** Progress must rise, so a hold's stays below any that the tool will report. */
const HOLD_PROGRESS_STEP = 1e-9;

/** The response to one request: plain JSON if it is quick and quiet, and otherwise a stream. */
export class Reply implements Caller {
  readonly response: Promise<Response>;
  cancelled = false;
  onCancel?: () => void;
  #respond!: (response: Response) => void;
  #stream?: EventStream;
  #finished = false;
  #abort?: AbortController;
  #whenOver?: Set<() => void>;
  readonly #slow = setTimeout(() => this.#open(), KEEP_ALIVE_MS);

  constructor(
    private readonly clients: Clients,
    readonly client: Client,
    private readonly id: string,
    private readonly progressToken: unknown,
    private readonly request: Request,
  ) {
    this.response = new Promise((resolve) => {
      this.#respond = resolve;
    });
    // With a session, a lost connection is no cancellation: a call that was sent runs to its end.
    if (client.profile === STATELESS) this.#cancelWhenGone(() => this.cancel());
    else clients.began(client, id, this);
  }

  get signal(): AbortSignal {
    if (!this.#abort) {
      const abort = new AbortController();
      this.#abort = abort;
      if (this.cancelled) abort.abort();
      else this.#cancelWhenGone(() => abort.abort());
    }
    return this.#abort.signal;
  }

  cancel(): void {
    if (this.#finished) return;
    this.cancelled = true;
    this.#abort?.abort();
    this.onCancel?.();
    this.finish(undefined);
  }

  notify(json: string): void {
    this.#open()?.send(json);
  }

  ask(method: string, params?: string): Question {
    const stream = this.#open();
    const question = this.clients.question(this.client, (id) => {
      if (this.#finished) this.clients.tell(this.client.key, CANCELLED, { requestId: parseJson(id) });
      else this.notify(notificationText(CANCELLED, `{"requestId":${id}}`));
    });
    if (stream) stream.send(requestText(question.id, method, params));
    else question.withdraw();
    return question;
  }

  whenOver(listener: () => void): void {
    this.#whenOver ??= new Set();
    const listeners = this.#whenOver;
    const once = (): void => void (listeners.delete(once) && listener());
    listeners.add(once);
    if (this.#finished || this.signal.aborted) once();
    else this.signal.addEventListener("abort", once);
  }

  hold(ref: string): () => void {
    const { progressToken } = this;
    this.#open();
    if (progressToken === undefined) return () => {};
    let ticks = 0;
    const tick = (): void => {
      const params = { progressToken, progress: ++ticks * HOLD_PROGRESS_STEP, message: heldForApproval(ref) };
      this.notify(notificationText("notifications/progress", stringifyJson(params)));
    };
    tick();
    const ticking = setInterval(tick, KEEP_ALIVE_MS / 2);
    return () => clearInterval(ticking);
  }

  /** A cancelled request gets no answer. */
  finish(answer: Answer | undefined): void {
    if (this.#finished) return;
    if (this.#whenOver) for (const listener of this.#whenOver) listener();
    const stream = answer ? this.#stream : this.#open();
    this.#finished = true;
    clearTimeout(this.#slow);
    this.clients.ended(this.client, this.id, this);
    if (stream) {
      stream.end(answer && responseText(this.id, answer));
      return;
    }
    const given = answer ?? failure(RPC_ERROR.internal, "The request was cancelled.");
    const byCode = given.kind === "error" && this.client.profile === STATELESS;
    this.#respond(jsonResponse(this.id, given, byCode ? statusOf(given) : 200));
  }

  #cancelWhenGone(cancel: () => void): void {
    const { signal } = this.request;
    if (signal.aborted) cancel();
    else signal.addEventListener("abort", cancel);
  }

  #open(): EventStream | undefined {
    if (this.#finished) return undefined;
    if (!this.#stream && /text\/event-stream|\*\/\*/.test(this.request.headers.get("accept") ?? "*/*")) {
      this.#stream = new EventStream();
      this.#respond(this.#stream.response);
    }
    return this.#stream;
  }
}

function statusOf({ json }: Answer): number {
  return STATUS.get(Number(rawMembers(json)?.get("code"))) ?? 200;
}
