import type { IncomingMessage } from "node:http";
import { type ErrorCode, HTTP_STATUS, isRefusal, messageOf, Refusal } from "@/lib/base/errors";
import { readText } from "@/lib/base/http";
import { stringifyJson } from "@/lib/base/json";
import { LIMITS } from "@/lib/base/limits";
import type { AnswerOf, Operation, RequestOf } from "@/lib/protocol/machine-api";
import { readLines } from "@/lib/protocol/mcp/lines";

export interface Address {
  server: string;
  credential?: string;
}

interface Patience {
  /** How long the server may take to say its first line. */
  firstMs?: number;
  /** How long it may then stay silent. */
  silenceMs?: number;
  signal?: AbortSignal;
}

/**
 * A wait is counted in ticks. On a busy or sleeping machine, one long timer would be due before this process
 * had had the chance to send its request, or to read an answer that came in time.
 */
const TICK_MS = 250;

/** The server said no, as opposed to saying nothing useful. */
export function wasRefused(error: unknown): error is Refusal {
  return isRefusal(error) && (error.code === "UNAUTHORIZED" || error.code === "FORBIDDEN");
}

/** Only the server's own words count as a refusal. A proxy's error page means that it is out of reach. */
async function refusalIn(response: IncomingMessage): Promise<Error> {
  const { code, message }: { code?: ErrorCode; message?: string } = await readText(response)
    .then(JSON.parse)
    .catch(() => ({}));
  const ours = code && HTTP_STATUS[code] === response.statusCode && message;
  return ours ? new Refusal(code, message) : new Error(`HTTP ${response.statusCode}`);
}

/** Calls back with each line of the answer, and resolves at its end. It uses `node:http`, as `fetch` is slow to load. */
export async function listen<Name extends Operation>(
  { server, credential }: Address,
  operation: Name,
  body: RequestOf<Name>,
  onLine: (line: AnswerOf<Name>) => void,
  { firstMs = LIMITS.hookServerTimeoutMs, silenceMs = firstMs, signal }: Patience = {},
): Promise<void> {
  const { request } = await (server.startsWith("https:") ? import("node:https") : import("node:http"));
  const headers = {
    "content-type": "application/json",
    ...(credential && { authorization: `Bearer ${credential}` }),
  };
  let timer: NodeJS.Timeout | undefined;
  try {
    await new Promise<void>((resolve, reject) => {
      // A connection of its own, so that none is found closed and none keeps a hook from exiting.
      const outgoing = request(`${server}/api/agent/${operation}`, {
        method: "POST",
        headers,
        signal,
        agent: false,
      });
      const fail = (error: unknown): void => {
        reject(error);
        outgoing.destroy();
      };
      const allow = (ms: number): void => {
        clearInterval(timer);
        let left = ms;
        timer = setInterval(() => {
          left -= TICK_MS;
          if (left <= 0) fail(new Error(`no answer within ${ms / 1000} s`));
        }, TICK_MS);
      };
      const takeLine = (line: string): void => {
        allow(silenceMs);
        try {
          onLine(JSON.parse(line));
        } catch {
          fail(new Error("the answer is not from a Countersign server"));
        }
      };
      allow(firstMs);
      outgoing.on("error", fail).end(stringifyJson(body));
      outgoing.on("response", (response) => {
        if (response.statusCode !== 200) return void refusalIn(response).then(fail);
        readLines(
          response,
          takeLine,
          () => fail(new Error("the answer is too large")),
          8 * LIMITS.messageBytes,
        );
        response.on("error", fail).on("end", resolve);
      });
    });
  } catch (cause) {
    if (isRefusal(cause)) throw cause;
    const why = messageOf(cause) || "connection refused";
    throw new Refusal(
      "SERVICE_UNAVAILABLE",
      `The server at ${server} is out of reach (${why}). Check the network, and that it is running.`,
      { cause },
    );
  } finally {
    clearInterval(timer);
  }
}

export async function ask<Name extends Operation>(
  address: Address,
  operation: Name,
  body: RequestOf<Name>,
  patience?: Patience,
): Promise<AnswerOf<Name>> {
  const lines: AnswerOf<Name>[] = [];
  await listen(address, operation, body, (line) => lines.push(line), patience);
  if (lines[0]) return lines[0];
  throw new Refusal(
    "SERVICE_UNAVAILABLE",
    `The server at ${address.server} gave an empty answer. Check that address.`,
  );
}

/** For a command that a person runs, or work in the background, where waiting beats failing. */
export const PATIENTLY: Patience = { firstMs: 30_000 };
