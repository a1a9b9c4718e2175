import { Refusal } from "@/lib/base/errors";
import type { Account } from "@/lib/identity/accounts";
import type { Settings } from "@/lib/settings/schema";
import type { Prisma, Row, Tx } from "@/lib/store/types";
import { holds, readSeats, type Seats, seatsIn } from "./pools";
import { type ApprovalRequest, isRef, poolsOf, stateAt } from "./record";

/** Someone who looks at requests, with their seats as they are now. */
export interface Reader {
  account: Account;
  seats: Seats;
}

export type WithVotes = ApprovalRequest & { votes: Row.ApprovalVote[] };

/** The rest come into view as these are decided. */
const MOST_TAKEN_OVER = 500;

export const VOTES = { votes: { orderBy: { at: "asc" } } } satisfies Prisma.ApprovalInclude;

export async function readerOf(tx: Tx, account: Account): Promise<Reader> {
  return { account, seats: await readSeats(tx, account) };
}

/** The requester, their sponsor, those whom a rule names and those who have decided. */
export function isInvolved({ account: { name }, seats }: Reader, request: WithVotes): boolean {
  const { user, votes } = request;
  const named = [`sponsor-of:${user}`, ...poolsOf(request).flatMap((pool) => seatsIn(pool, user))];
  return user === name || named.some((seat) => seats.has(seat)) || votes.some((vote) => vote.user === name);
}

/**
 * Narrows a list for `isInvolved`. A fleet can outnumber a query's parameters, so a sponsor's requests
 * are found by the sponsor that they were opened under, and by name only where that has since changed.
 */
export async function involving(
  tx: Tx,
  { account: { name }, seats }: Reader,
): Promise<Prisma.ApprovalWhereInput> {
  const ownSeats = [...seats].filter((seat) => !seat.startsWith("sponsor-of:"));
  const underOthers = { state: "pending", OR: [{ sponsor: null }, { sponsor: { not: name } }] };
  const waiting =
    ownSeats.length < seats.size ? await tx.approval.groupBy({ by: "user", where: underOthers }) : [];
  const takenOver = waiting.map(({ user }) => user).filter((user) => seats.has(`sponsor-of:${user}`));
  return {
    OR: [
      { user: { in: [name, ...takenOver.slice(0, MOST_TAKEN_OVER)] } },
      { sponsor: name },
      { seats: { some: { seat: { in: ownSeats } } } },
      { votes: { some: { user: name } } },
    ],
  };
}

/** A console role shows that a request exists, as the audit does. It does not show the arguments. */
export const maySeeArguments = (reader: Reader, request: WithVotes): boolean =>
  reader.account.consoleRole === "admin" || isInvolved(reader, request);

/** To a stranger, a request looks like one that does not exist. */
export async function visibleRequest(tx: Tx, reader: Reader, ref: string): Promise<WithVotes> {
  const request = isRef(ref) && (await tx.approval.findUnique({ where: { id: ref }, include: VOTES }));
  if (request && (reader.account.consoleRole || isInvolved(reader, request))) return request;
  throw new Refusal(
    "NOT_FOUND",
    "There is no such request, or it is not yours to see. Finished requests are removed after some days.",
  );
}

export type Eligibility =
  | { may: true; pools: number[]; mustSign: boolean; requirePasskey: boolean }
  | { may: false; why: "over" | "voted" | "own" | "unnamed" };

/** Whether a person may decide a request now, and for which of its pools they count. */
export function eligibilityOf(
  { approval }: Settings,
  reader: Reader,
  request: WithVotes,
  now: Date,
): Eligibility {
  const { name } = reader.account;
  if (stateAt(request, now) !== "pending") return { may: false, why: "over" };
  if (request.votes.some((vote) => vote.user === name)) return { may: false, why: "voted" };
  const own = request.user === name;
  const held = [...poolsOf(request).entries()].filter(([, pool]) =>
    holds(pool, request.user, name, reader.seats),
  );
  if (held.length === 0) return { may: false, why: own ? "own" : "unnamed" };
  return {
    may: true,
    pools: held.map(([position]) => position),
    mustSign: own && !approval.unsignedOwnDecisions,
    requirePasskey: held.some(([, pool]) => pool.requirePasskey),
  };
}

/** Who has approved for each pool. */
export function approversByPool(request: WithVotes): string[][] {
  const approvals = request.votes.filter(({ verdict }) => verdict === "approve");
  return poolsOf(request).map((_, position) =>
    approvals.filter(({ pools }) => JSON.parse(pools).includes(position)).map(({ user }) => user),
  );
}
