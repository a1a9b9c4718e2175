import { messageOf } from "@/lib/base/errors";

/** No single attempt takes longer. */
export const ATTEMPT_MS = 15_000;
/** A post that is cut off is sent again, so a stop lets one that is nearly done finish. */
const GRACE_MS = 2000;

/** The other side has refused in a way that trying again cannot change. */
export class Undeliverable extends Error {}

/** Resolves to the status. An error never quotes the URL, whose path is often the credential. */
export async function post(
  url: string,
  headers: Record<string, string>,
  body: string | Uint8Array<ArrayBuffer>,
  stopping?: AbortSignal,
): Promise<number> {
  const target = new URL(url);
  const login = `${decodeURIComponent(target.username)}:${decodeURIComponent(target.password)}`;
  const basic = login !== ":" && { authorization: `Basic ${Buffer.from(login).toString("base64")}` };
  Object.assign(target, { username: "", password: "" });

  // Not AbortSignal.any, which on Node 20 leaks a reference from the lasting signal at each call.
  const attempt = new AbortController();
  const timers: NodeJS.Timeout[] = [];
  const abortIn = (milliseconds: number, cause: string): void =>
    void timers.push(setTimeout(() => attempt.abort(new Error(cause)), milliseconds));
  const stop = (): void => abortIn(GRACE_MS, "the server is stopping");
  abortIn(ATTEMPT_MS, `no answer in ${ATTEMPT_MS / 1000} s`);
  if (stopping?.aborted) stop();
  stopping?.addEventListener("abort", stop);
  try {
    const response = await fetch(target, {
      method: "POST",
      headers: { ...basic, ...headers },
      body,
      // A redirect could lead anywhere, such as into this server's own network.
      redirect: "manual",
      signal: attempt.signal,
    });
    await response.body?.cancel();
    return response.status;
  } catch (error) {
    const cause = error instanceof Error && error.cause ? error.cause : error;
    throw new Error(`${target.host} could not be reached: ${messageOf(cause) || "connection failed"}`);
  } finally {
    timers.forEach(clearTimeout);
    stopping?.removeEventListener("abort", stop);
  }
}

export function expectSuccess(url: string, status: number): void {
  if (status < 200 || status > 299) throw new Error(`${new URL(url).host} answered with status ${status}`);
}
