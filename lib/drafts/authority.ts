import type { Actor } from "@/lib/core/change";
import type { Core } from "@/lib/core/core";
import type { DocumentKind } from "@/lib/documents/kinds";
import type { Account } from "@/lib/identity/accounts";
import { hasConsoleRole } from "@/lib/identity/console-roles";
import { keyOf } from "./keys";
import type { Review } from "./schemas";

/** Whoever saves a revision. */
export interface Writer {
  account: Account;
  actor: Actor;
}

/** Whoever asks to publish, or whether they could. An agent's session has no token here. */
export interface Publisher extends Writer {
  token?: { kind: string };
}

export interface Author {
  author: string;
  /** The person who answered for an agent when it wrote. */
  sponsor: string | null;
}

export const asAuthor = ({ account }: Writer): Author => ({
  author: account.name,
  sponsor: account.type === "human" ? null : account.sponsor,
});

/** These decide where secrets go and what runs on the server. */
const ADMIN_KINDS: readonly DocumentKind[] = ["App", "ModelProvider"];

async function needsAdmin(
  core: Core,
  person: string,
  { changes, risks }: Review,
): Promise<string | undefined> {
  const reserved = changes.filter(({ kind }) => ADMIN_KINDS.includes(kind));
  if (reserved.length > 0) return `Only an admin publishes a change to ${reserved.map(keyOf).join(", ")}.`;

  // Only admins grant roles, and widening one that you hold would get around that.
  const risky = new Set(risks.map(({ document }) => document));
  const widened = changes.filter((change) => change.kind === "Role" && risky.has(keyOf(change)));
  if (widened.length === 0) return undefined;
  const held = await core.db.userRole.findFirst({
    where: {
      role: { in: widened.map(({ name }) => name) },
      OR: [{ user: person }, { holder: { sponsor: person } }],
    },
  });
  return held
    ? `This widens the role ${held.role}, which you or an agent of yours holds. Ask an admin or another editor to publish it.`
    : undefined;
}

async function needsSecondPerson(
  core: Core,
  person: string,
  authors: readonly Author[],
): Promise<string | undefined> {
  const next = "and it has risks, so admin.secondPerson needs another person to publish it.";
  if (authors.some(({ author }) => author === person)) return `You wrote this draft ${next}`;
  const sponsored =
    authors.find(({ sponsor }) => sponsor === person)?.author ??
    (
      await core.db.user.findFirst({
        where: { name: { in: authors.map(({ author }) => author) }, sponsor: person, type: { not: "human" } },
      })
    )?.name;
  return sponsored && `Your agent ${sponsored} wrote this draft ${next}`;
}

/** Why this caller may not publish the reviewed draft. */
export async function obstacleFor(
  core: Core,
  { account, token }: Publisher,
  authors: readonly Author[],
  review: Review,
): Promise<string | undefined> {
  if (account.type !== "human" || !token || token.kind === "api") return "Only a signed-in person publishes.";
  if (!hasConsoleRole(account.consoleRole, "editor")) return "Publishing needs the console role editor.";
  const reserved = account.consoleRole === "admin" ? undefined : await needsAdmin(core, account.name, review);
  if (reserved || !core.settings.admin.secondPerson || review.risks.length === 0) return reserved;
  return needsSecondPerson(core, account.name, authors);
}
