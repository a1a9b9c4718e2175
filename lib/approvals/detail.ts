import { Refusal } from "@/lib/base/errors";
import type { Core } from "@/lib/core/core";
import type { Account } from "@/lib/identity/accounts";
import type { Caller } from "@/lib/identity/callers";
import type { Desk } from "./desk";
import { withdraw } from "./ending";
import { itemsOf, readKeptCalls } from "./inbox";
import { announce } from "./opening";
import {
  approversByPool,
  eligibilityOf,
  maySeeArguments,
  type Reader,
  readerOf,
  visibleRequest,
} from "./reader";
import { type ApprovalRequest, contextOf, poolsOf, stageAt } from "./record";
import { type CallView, type RequestDetail, requestDetailSchema } from "./shapes";

const EARLIER_SHOWN = 5;

/** Taking a request back never lets anything run, so those who answer for it may, without a signature. */
function mayWithdraw({ account, seats }: Reader, request: ApprovalRequest, now: Date): boolean {
  const { user, decidedBy } = request;
  const answersForIt =
    user === account.name || seats.has(`sponsor-of:${user}`) || account.consoleRole === "admin";
  const approvedIt = decidedBy?.split(", ").includes(account.name) ?? false;
  return (answersForIt || approvedIt) && ["pending", "approved"].includes(stageAt(request, now));
}

export async function describeRequest(core: Core, account: Account, ref: string): Promise<RequestDetail> {
  const { db } = core;
  const reader = await readerOf(db, account);
  const request = await visibleRequest(db, reader, ref);
  const now = await core.store.now();
  const [item] = await itemsOf(core, reader, [request], now);
  const machine = request.machine ? await db.machine.findUnique({ where: { id: request.machine } }) : null;
  const session = request.session ? await db.session.findUnique({ where: { id: request.session } }) : null;
  const earlier = await db.approval.findMany({
    where: { digest: request.digest, id: { lt: ref } },
    orderBy: { id: "desc" },
    take: EARLIER_SHOWN,
  });
  const { title, facts = [], href, caveats = [] } = contextOf(request);
  const approvers = approversByPool(request);
  return requestDetailSchema.parse({
    ...request,
    ...item,
    ...{ title, facts, href, caveats },
    machine: machine?.name ?? null,
    workspace: session?.workspace ?? null,
    pools: poolsOf(request).map((pool, position) => ({ ...pool, approvedBy: approvers[position] })),
    earlier: earlier.map((other) => ({ ...other, ref: other.id, stage: stageAt(other, now) })),
    you: eligibilityOf(core.settings, reader, request, now),
    mayWithdraw: mayWithdraw(reader, request, now),
  });
}

export async function viewCall({ core, args }: Desk, account: Account, ref: string): Promise<CallView> {
  const reader = await readerOf(core.db, account);
  const request = await visibleRequest(core.db, reader, ref);
  if (request.kind !== "tool_call" && !contextOf(request).hasInput) return { state: "none" };
  if (request.endedAt || !maySeeArguments(reader, request)) {
    return { state: request.endedAt ? "ended" : "hidden", call: (await readKeptCalls(core, [ref])).get(ref) };
  }
  const call = await args.read(request);
  return call ? { state: "shown", call } : { state: "outOfReach" };
}

export async function withdrawRequest(core: Core, { account, actor }: Caller, ref: string): Promise<void> {
  await core.audit.transaction(async (tx, note) => {
    const reader = await readerOf(tx, account);
    const request = await visibleRequest(tx, reader, ref);
    const now = await core.store.now(tx);
    if (mayWithdraw(reader, request, now) && (await withdraw(tx, note, ref, actor, now))) return;
    throw new Refusal(
      "FORBIDDEN",
      "Only an open request can be withdrawn, by its requester, their sponsor, its approver or an admin.",
    );
  });
  announce(core, ref);
}
