import { randomSecret } from "@/lib/base/digest";
import type { JsonObject } from "@/lib/base/json";
import type { Core } from "@/lib/core/core";
import type { Outcome } from "@/lib/protocol/audit-entry";
import type { Answer } from "@/lib/protocol/mcp/jsonrpc";
import { joinMembers, rawMembers } from "@/lib/protocol/mcp/raw";

/**
 * In the stateless revision a server asks for more input by ending the request, and the client sends the
 * same call again with its answers. That is still one call, so its approval must carry over, once for each
 * time that the server asks. The proof travels in front of the server's own `requestState`.
 */

const TICKET = /^countersign:([0-9a-f]{64})(?::(.*))?$/s;
const LIFETIME_MS = 15 * 60_000;

/** The params with the server's own state put back, and the ticket that came with it. */
export function withoutTicket(params: JsonObject): { params: JsonObject; ticket?: string } {
  const [, ticket, requestState] =
    (typeof params.requestState === "string" && TICKET.exec(params.requestState)) || [];
  return ticket ? { params: { ...params, requestState }, ticket } : { params };
}

/** `fingerprint` covers the session, the tool, its arguments and its server. */
export async function withTicket(
  core: Core,
  answer: Answer,
  fingerprint: string,
  ref?: string,
): Promise<Answer> {
  const id = randomSecret();
  const now = await core.store.now();
  await core.db.callContinuation.deleteMany({ where: { expiresAt: { lt: now } } });
  await core.db.callContinuation.create({
    data: { id, fingerprint, ref, expiresAt: new Date(now.getTime() + LIFETIME_MS) },
  });
  const members = rawMembers(answer.json) ?? new Map<string, string>();
  const own = members.get("requestState");
  members.set("requestState", `"countersign:${id}${own?.startsWith('"') ? `:${own.slice(1)}` : '"'}`);
  return { kind: "result", json: joinMembers(members) };
}

/** Of several calls that race with one ticket, one gets it. */
export async function spendTicket(core: Core, id: string, fingerprint: string): Promise<Outcome | undefined> {
  const where = { id, fingerprint, expiresAt: { gt: await core.store.now() } };
  const row = await core.db.callContinuation.findFirst({ where });
  const spent = row && (await core.db.callContinuation.deleteMany({ where })).count === 1;
  return spent ? { effect: "allow", ref: row.ref ?? undefined } : undefined;
}
