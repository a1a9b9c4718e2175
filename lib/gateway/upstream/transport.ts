/** A request got no answer. The message is a cause that reads well after a colon. */
export class UpstreamFailure extends Error {
  constructor(
    message: string,
    /** `no` only when the server certainly did not act on the request. */
    readonly ran: "no" | "unknown",
  ) {
    super(message);
  }
}

/** The connection is gone and never took the request, so a new connection may be given it. */
export class StaleConnection extends UpstreamFailure {
  constructor(message: string) {
    super(message, "no");
  }
}

/** The server is there, and turned the request down without a JSON-RPC answer. */
export class RefusedRequest extends UpstreamFailure {}

export interface Outgoing {
  text: string;
  /** Set for a request. */
  id?: number;
  /** Ignored on stdio. */
  headers?: Record<string, string>;
}

export interface TransportEvents {
  /** `during` is the request on whose response the message came, where the transport can tell. */
  message(json: string, during?: number): void;
  /** The request has had all that it will get. Nothing happens if that included its answer. */
  failed(id: number, failure: UpstreamFailure): void;
  closed(cause: string): void;
  log(line: string): void;
}

export interface Transport {
  /** Never rejects. Resolves once the server has taken the message, as far as the transport can tell. */
  send(message: Outgoing): Promise<void> | undefined;
  /** Stops reading a request's response. */
  abandon?(id: number): void;
  /** The request needs nothing more, though its response may take a moment to end. */
  answered?(id: number): void;
  /** Opens the stream for messages that belong to no request. */
  listen?(headers: Record<string, string>): void;
  close(headers: Record<string, string>): Promise<void>;
}
