import { checkInFailed } from "@/lib/answers/session";
import { messageOf, Refusal } from "@/lib/base/errors";
import type { Grant, Pack, RequestOf } from "@/lib/protocol/machine-api";
import { readSessionToken, type SessionClaims } from "@/lib/protocol/session-token";
import { withLocalServer } from "../local-server";
import { followKey, type Machine } from "../machine";
import { refuseOtherThanManaged } from "../managed-pin";
import { ask } from "../server";

export interface Granted {
  token: string;
  claims: SessionClaims;
}

async function accept(machine: Machine, { token, key, endorsements }: Grant): Promise<Granted> {
  refuseOtherThanManaged(machine.server, key, endorsements);
  const claims = readSessionToken(token, await followKey(machine, endorsements, key));
  if (claims) return { token, claims };
  throw new Refusal(
    "FORBIDDEN",
    "The session token is not signed by the key that this machine pinned. Run straza doctor.",
  );
}

/** Starts a session. A refusal's message is for the agent. */
export async function checkIn(
  machine: Machine,
  request: RequestOf<"check-in">,
): Promise<Granted & { packs: Pack[] }> {
  try {
    const grant = await withLocalServer(machine, () => ask(machine, "check-in", request));
    return { ...(await accept(machine, grant)), packs: grant.packs };
  } catch (cause) {
    throw new Refusal("FORBIDDEN", checkInFailed(messageOf(cause)), { cause });
  }
}

export async function renew(machine: Machine, session: string): Promise<Granted> {
  return accept(machine, await ask(machine, "renew", { session }));
}
