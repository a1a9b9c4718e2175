import { HTTP_STATUS, Refusal } from "./errors";
import { LIMITS, MiB } from "./limits";

export type Endpoint = (request: Request) => Response | Promise<Response>;

export function bearerOf(request: Request): string | undefined {
  return /^Bearer +(\S+)$/i.exec(request.headers.get("authorization") ?? "")?.[1];
}

/** Whether a connection to this address stays on the machine, and so can do without TLS. */
export const isLoopback = ({ hostname }: URL): boolean =>
  ["localhost", "127.0.0.1", "[::1]"].includes(hostname);

export function tooLarge(limit: number): Refusal {
  return new Refusal(
    "PAYLOAD_TOO_LARGE",
    `The message is larger than the limit of ${limit / MiB} MiB. Send less at once.`,
  );
}

/** Collects a stream as text, and stops reading as soon as it passes the limit. */
export async function readText(
  chunks: AsyncIterable<Uint8Array>,
  limit = LIMITS.messageBytes,
): Promise<string> {
  const kept: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > limit) throw tooLarge(limit);
    kept.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(kept));
}

/** A request's body. With a declared length it is read without a Web stream, which is far cheaper. */
export async function readBody(request: Request, limit = LIMITS.messageBytes): Promise<string> {
  const declared = request.headers.get("content-length");
  if (declared === null) return request.body ? readText(request.body, limit) : "";
  if (Number(declared) > limit) throw tooLarge(limit);
  return request.text();
}

/** Up to here, copying a body whole is the cheapest way to read it. */
export const SHORT_BODY_BYTES = MiB / 4;

/** Node's own stream behind a long request. Reading `request.body` instead copies every piece. */
export const nativeBodies = new WeakMap<Request, AsyncIterable<Uint8Array>>();

export function refusalResponse({ code, message }: Refusal): Response {
  return Response.json({ code, message }, { status: HTTP_STATUS[code] });
}
