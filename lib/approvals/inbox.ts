import { type Page, toPage } from "@/lib/base/page";
import type { Core } from "@/lib/core/core";
import type { Account } from "@/lib/identity/accounts";
import type { DecisionDetails } from "@/lib/protocol/audit-entry";
import type { Prisma } from "@/lib/store/types";
import type { Kind, Stage } from "./model";
import {
  eligibilityOf,
  involving,
  isInvolved,
  maySeeArguments,
  type Reader,
  readerOf,
  VOTES,
  type WithVotes,
} from "./reader";
import { contextOf, placeOf, stageAt } from "./record";
import type { InboxFilter, InboxItem } from "./shapes";
import { oneLine, type ShownCall, showKept, summaryOf } from "./shown";
import { statusOf } from "./status";

/** Summaries are sealed, so a search reads rows. Past this many it returns what it has, with a cursor. */
const SEARCH_DEPTH = 2000;

function inStage(stage: Stage, now: Date): Prisma.ApprovalWhereInput {
  switch (stage) {
    case "pending":
    case "approved":
      return { state: stage, dueAt: { gt: now } };
    case "used":
      return { state: "approved", consumedAt: { not: null } };
    case "denied":
      return { state: "denied" };
    case "expired":
      return {
        OR: [
          { state: "expired" },
          { state: { in: ["pending", "approved"] }, dueAt: { lte: now } },
          { state: "approved", consumedAt: null, dueAt: null },
        ],
      };
  }
}

/** What the audit keeps of these requests' calls: commands, paths and URLs, unless they were erased. */
export async function readKeptCalls({ db }: Core, refs: string[]): Promise<Map<string, ShownCall>> {
  const kept = new Map<string, ShownCall>();
  if (refs.length === 0) return kept;
  const records = await db.auditRecord.findMany({
    where: { id: { in: refs } },
    select: { id: true, details: true },
  });
  for (const { id, details } of records) {
    const { event }: Partial<DecisionDetails> = JSON.parse(details ?? "{}");
    const call = event && showKept(event);
    if (call) kept.set(id, call);
  }
  return kept;
}

export async function itemsOf(
  core: Core,
  reader: Reader,
  requests: WithVotes[],
  now: Date,
): Promise<InboxItem[]> {
  const ownLine = (request: WithVotes): string | undefined => {
    if (request.kind !== "tool_call") return oneLine(contextOf(request).title ?? "");
    if (!request.summary || !maySeeArguments(reader, request)) return undefined;
    return core.vault.open(request.summary, placeOf(request.id, "summary"));
  };
  const lines = new Map(requests.map((request) => [request.id, ownLine(request)]));
  const lacking = [...lines.keys()].filter((ref) => lines.get(ref) === undefined);
  for (const [ref, call] of await readKeptCalls(core, lacking)) lines.set(ref, summaryOf(call));

  return requests.map((request) => {
    const { id: ref, user, tool, target, rule, createdAt, expiresAt, decidedBy } = request;
    return {
      ...{ ref, user, tool, target, rule, createdAt, expiresAt, decidedBy },
      kind: request.kind as Kind,
      stage: stageAt(request, now),
      status: statusOf(request, now),
      summary: lines.get(ref) ?? "",
      waitsForYou: eligibilityOf(core.settings, reader, request, now).may,
    };
  });
}

/** Newest first. Someone without a console role sees only what involves them. */
export async function listRequests(
  core: Core,
  account: Account,
  filter: InboxFilter,
): Promise<Page<InboxItem>> {
  const { kind, user, session, scope, limit } = filter;
  const stage = scope === "waiting" ? "pending" : filter.stage;
  const reader = await readerOf(core.db, account);
  const now = await core.store.now();
  const seesAll = scope === "all" && account.consoleRole !== null;
  const conditions = [
    { kind, user, session },
    stage ? inStage(stage, now) : {},
    seesAll ? {} : await involving(core.db, reader),
  ];
  const sought = filter.search?.trim().toLowerCase() ?? "";
  const matches = (item: InboxItem): boolean =>
    (scope !== "waiting" || item.waitsForYou) &&
    [item.ref, item.user, item.target, item.rule, item.summary].some((text) =>
      text?.toLowerCase().includes(sought),
    );

  const items: InboxItem[] = [];
  const take = sought ? 250 : limit + 1;
  let cursor = filter.cursor;
  for (let read = 0; read < SEARCH_DEPTH; read += take) {
    const requests = await core.db.approval.findMany({
      where: { AND: conditions, id: { lt: cursor } },
      include: VOTES,
      orderBy: { id: "desc" },
      take,
    });
    const visible = requests.filter((request) => seesAll || isInvolved(reader, request));
    items.push(...(await itemsOf(core, reader, visible, now)).filter(matches));
    if (items.length > limit || requests.length < take) return toPage(items, limit, ({ ref }) => ref);
    cursor = requests.at(-1)?.id;
  }
  return { items, nextCursor: cursor ?? null };
}
