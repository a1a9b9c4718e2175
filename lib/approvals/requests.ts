import { canonicalJson, type JsonObject } from "@/lib/base/json";
import type { Note } from "@/lib/chain/log";
import type { Core } from "@/lib/core/core";
import { activeAccount } from "@/lib/identity/accounts";
import { maskSecrets } from "@/lib/masking/mask";
import type { Tx } from "@/lib/store/types";
import { end, OPEN } from "./ending";
import type { Fact, Kind, Stage } from "./model";
import { openOrJoin } from "./opening";
import { type ApprovalRequest, contextOf, entryAbout, stageAt } from "./record";
import { showCall } from "./shown";

const WEEK_SECONDS = 7 * 86_400;

/** A question that is not about a tool call. */
export interface Question {
  kind: Exclude<Kind, "tool_call">;
  /** Questions of one kind with the same key share a request until it ends. */
  key: string;
  user: string;
  session?: string;
  source: string;
  /** What asks, by name only. It goes into notifications and the audit. */
  target: string;
  title: string;
  facts: readonly Fact[];
  /** Arguments that the approval releases. Like a call's, they are kept sealed until the request ends. */
  input?: JsonObject;
  /** A console page about what asks. */
  href?: string;
  /** Selectors. The editors, when empty. */
  approvers: readonly string[];
  /** Whether the user counts, if the selectors name them. Their decision is then signed. */
  selfApproval: boolean;
  windowSeconds: number;
  /** How long an approval stays usable. A week by default, which outlasts an outage. */
  useSeconds?: number;
  payload?: unknown;
}

/** Where a request stands. `approved` means that it can be used now. */
export interface Standing {
  ref: string;
  kind: Kind;
  user: string;
  stage: Stage;
  expiresAt: Date;
  decidedBy?: string;
  reason?: string;
  payload: unknown;
}

export function standingOf(request: ApprovalRequest, now: Date): Standing {
  return {
    ref: request.id,
    kind: request.kind as Kind,
    user: request.user,
    stage: stageAt(request, now),
    expiresAt: request.expiresAt,
    decidedBy: request.decidedBy ?? undefined,
    reason: request.reason ?? undefined,
    payload: contextOf(request).payload,
  };
}

/** Opens a request or joins the live one. It refuses when nobody could approve. Then call `announce`. */
export async function ask(core: Core, tx: Tx, note: Note, question: Question): Promise<Standing> {
  const { kind, user, session, source, target, href, input, payload, approvers, selfApproval } = question;
  const requester = await activeAccount(tx, user);
  const title = maskSecrets(question.title);
  const facts = question.facts.map(({ label, value }) => ({ label, value: maskSecrets(value) }));
  const { request, now } = await openOrJoin(core, tx, note, {
    kind,
    class: "hold",
    key: core.vault.digest(canonicalJson([kind, question.key])),
    digest: core.vault.digest(canonicalJson([kind, user, target, question.title, question.facts, input])),
    requester,
    origin: { source, session },
    about: { target },
    pools: [
      {
        roles: [],
        approvers: approvers.length > 0 ? approvers : ["role:editor"],
        sponsor: false,
        requester: false,
        quorum: 1,
        selfApproval: selfApproval && requester.agencyMode !== "autonomous",
        requirePasskey: false,
      },
    ],
    context: { title, facts, href, payload, hasInput: input !== undefined },
    shown: input && showCall({ event: { kind: "tool.pre" }, input }),
    windowSeconds: question.windowSeconds,
    useSeconds: question.useSeconds ?? WEEK_SECONDS,
    details: { title, facts },
  });
  return standingOf(request, now);
}

/** Undefined once retention has removed it. */
export async function readRequest(core: Core, tx: Tx, ref: string): Promise<Standing | undefined> {
  const request = await tx.approval.findUnique({ where: { id: ref } });
  return request ? standingOf(request, await core.store.now(tx)) : undefined;
}

export interface Use {
  session?: string;
  /** Names this attempt, so that it can be recognised if it is sent again. */
  attempt?: string;
}

/** Uses an approval up. True for exactly one caller, whose transaction then does what was approved. */
export async function consume(core: Core, tx: Tx, note: Note, ref: string, use: Use = {}): Promise<boolean> {
  const now = await core.store.now(tx);
  const usable = { id: ref, state: "approved", grantExpiresAt: { gt: now } };
  const used = { consumedAt: now, consumedBy: use.session, consumedIn: use.attempt };
  const request = await end(tx, usable, now, used);
  if (!request) return false;
  const entry = entryAbout(request, "used");
  note({ ...entry, session: use.session ?? entry.session, details: { digest: request.digest } });
  return true;
}

/** Those of the requests that can still be decided or used. */
export async function openRefs(tx: Tx, refs: readonly string[]): Promise<string[]> {
  const open = await tx.approval.findMany({
    where: { id: { in: [...refs] }, ...OPEN },
    select: { id: true },
  });
  return open.map(({ id }) => id);
}
