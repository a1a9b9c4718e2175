import { noPersonBehind, requesterIsNoPerson, tooFewDeciders, unroutable } from "@/lib/answers/approvals";
import { Refusal } from "@/lib/base/errors";
import { type Account, toAccount } from "@/lib/identity/accounts";
import { hasConsoleRole } from "@/lib/identity/console-roles";
import { parseSelector } from "@/lib/policy/selectors";
import type { Gate } from "@/lib/policy/types";
import { ruleLabel } from "@/lib/protocol/audit-entry";
import type { Tx } from "@/lib/store/types";

/** The people who may decide for one rule, as the rule names them. Who they are is read when it matters. */
export interface Pool {
  /** `<set>/<rule>`. Budgets and flows have none. */
  rule?: string;
  /** The rule's own words. */
  reason?: string;
  roles: readonly string[];
  approvers: readonly string[];
  sponsor: boolean;
  /** The requester alone decides. */
  requester: boolean;
  quorum: number;
  selfApproval: boolean;
  requirePasskey: boolean;
}

/** What a person is that a pool can name, such as `role:admin` or `sponsor-of:deploy-bot`. */
export type Seats = ReadonlySet<string>;

const refuseRoute = (cause: string): Refusal => new Refusal("CONFLICT", unroutable(cause));
const askerOf = ({ rule }: Pool): string => (rule ? `rule ${rule}` : "this request");

/** A rule that names nobody goes to the sponsor, and without one to the requester. */
export function poolOf(gate: Gate, requester: Account): Pool {
  const { roles, approvers, sponsor, quorum, selfApproval, requirePasskey, reason } = gate;
  const rule = ruleLabel(gate);
  const pool = { rule, reason, roles, approvers, sponsor, quorum, selfApproval, requirePasskey };
  const namesOthers = roles.length > 0 || approvers.length > 0;
  if (gate.mode === "approve" && (namesOthers || requester.sponsor)) {
    return { ...pool, sponsor: sponsor || !namesOthers, requester: false };
  }
  if (requester.type !== "human" || requester.agencyMode === "autonomous") {
    const cause = gate.mode === "confirm" ? requesterIsNoPerson : noPersonBehind;
    throw refuseRoute(cause(`rule ${rule}`, requester.name));
  }
  return { ...pool, roles: [], approvers: [], sponsor: false, requester: true, selfApproval: true };
}

function selectorSeats(text: string): string[] {
  const selector = parseSelector(text);
  if (!selector) return [];
  return [`${selector.kind}:${selector.kind === "user" ? selector.name.toLowerCase() : selector.name}`];
}

export function seatsIn(pool: Pool, requester: string): string[] {
  return [
    ...pool.roles.map((role) => `holder:${role}`),
    ...pool.approvers.flatMap(selectorSeats),
    ...(pool.sponsor ? [`sponsor-of:${requester}`] : []),
    ...(pool.requester ? [`self:${requester}`] : []),
  ];
}

function seatsOf(person: Account, sponsored: readonly string[], groups: ReadonlySet<string>): Seats {
  if (person.type !== "human" || person.disabled) return new Set();
  const seats = [
    `self:${person.name}`,
    ...person.roles.map((role) => `holder:${role}`),
    ...sponsored.map((user) => `sponsor-of:${user}`),
  ];
  // Every selector, `role:viewer` too, names only those who have the standing to decide in the console.
  if (hasConsoleRole(person.consoleRole, "editor")) {
    seats.push("role:viewer", "role:editor", `role:${person.consoleRole}`, `user:${person.name}`);
    seats.push(...person.roles.filter((role) => groups.has(role)).map((role) => `group:${role}`));
  }
  return new Set(seats);
}

/** The roles that these people hold and that exist as documents, which alone a `group:` can name. */
async function readGroups(tx: Tx, people: readonly Account[]): Promise<Set<string>> {
  const held = [...new Set(people.flatMap(({ roles, consoleRole }) => (consoleRole ? roles : [])))];
  if (held.length === 0) return new Set();
  const roles = await tx.document.findMany({
    where: { kind: "Role", name: { in: held } },
    select: { name: true },
  });
  return new Set(roles.map(({ name }) => name));
}

export async function readSeats(tx: Tx, person: Account): Promise<Seats> {
  const sponsored = await tx.user.findMany({ where: { sponsor: person.name }, select: { name: true } });
  return seatsOf(
    person,
    sponsored.map(({ name }) => name),
    await readGroups(tx, [person]),
  );
}

const isNamed = (pool: Pool, requester: string, seats: Seats): boolean =>
  seatsIn(pool, requester).some((seat) => seats.has(seat));

/** Whether a person's decision counts for a pool. */
export function holds(pool: Pool, requester: string, person: string, seats: Seats): boolean {
  return (person !== requester || pool.selfApproval) && isNamed(pool, requester, seats);
}

/** Everyone who may decide now. It refuses when a pool has too few people ever to approve. */
export async function route(tx: Tx, pools: readonly Pool[], requester: Account): Promise<string[]> {
  const { name, sponsor } = requester;
  const rows = await tx.user.findMany({
    where: {
      OR: [
        { name: { in: sponsor ? [name, sponsor] : [name] } },
        { roles: { some: { role: { in: pools.flatMap((pool) => pool.roles) } } } },
        ...(pools.some((pool) => pool.approvers.length > 0) ? [{ consoleRole: { not: null } }] : []),
      ],
    },
    include: { roles: true },
  });
  const accounts = rows.map(toAccount);
  const groups = await readGroups(tx, accounts);
  const candidates = accounts.map((account) => ({
    person: account.name,
    seats: seatsOf(account, account.name === sponsor ? [name] : [], groups),
  }));

  const deciders = new Set<string>();
  for (const pool of pools) {
    const named = candidates.filter(({ seats }) => isNamed(pool, name, seats));
    const members = named.filter(({ person, seats }) => holds(pool, name, person, seats));
    if (members.length < pool.quorum) {
      const barred = members.length < named.length ? name : undefined;
      throw refuseRoute(tooFewDeciders(askerOf(pool), pool.quorum, members.length, barred));
    }
    for (const { person } of members) deciders.add(person);
  }
  return [...deciders];
}
