import type { ApiClient } from "@/lib/api/router";
import { hasCode } from "@/lib/base/errors";
import { visible } from "@/lib/base/visible";
import { linkToServer } from "@/lib/machine/link";
import { apiClient } from "../api-client";

/** Standard output is left to the program or the answer. */
export const say = (text: string): void => console.error(`straza: ${visible(text)}`);

/** Calls the API as the session, with a token that is current. */
export type SessionCall = <T>(operation: (api: ApiClient) => Promise<T>) => Promise<T>;

/** Checks in, does the work in that session, and ends it. */
export async function withSession<T>(
  harness: string,
  work: (call: SessionCall, server: string) => Promise<T>,
): Promise<T> {
  const link = await linkToServer({ harness });
  const call: SessionCall = async (operation) => {
    try {
      return await operation(apiClient(link.server, await link.token()));
    } catch (error) {
      if (!hasCode(error, "UNAUTHORIZED")) throw error;
      return operation(apiClient(link.server, await link.token(true)));
    }
  };
  try {
    return await work(call, link.server);
  } finally {
    // The work is done, and a session that is not renewed is of no use to anyone.
    await link.close().catch(() => {});
  }
}
