import type { AuditEntry } from "@/lib/protocol/audit-entry";
import type { Row } from "@/lib/store/types";
import type { Context, Stage, State } from "./model";
import type { Pool } from "./pools";

/** A stored request. */
export type ApprovalRequest = Row.Approval;

/** A request, and the time by the database's clock at which it was so. */
export interface Dated {
  request: ApprovalRequest;
  now: Date;
}

export const poolsOf = ({ pools }: ApprovalRequest): Pool[] => JSON.parse(pools);
export const contextOf = ({ context }: ApprovalRequest): Context => JSON.parse(context);

export const secondsAfter = (start: Date, seconds: number): Date =>
  new Date(start.getTime() + seconds * 1000);

export const windowSecondsOf = ({ createdAt, expiresAt }: ApprovalRequest): number =>
  Math.round((expiresAt.getTime() - createdAt.getTime()) / 1000);

/** Whether its time is up, though the sweep may not have stored that yet. */
export const isDue = ({ dueAt }: ApprovalRequest, now: Date): boolean => dueAt !== null && dueAt <= now;

export function stateAt(request: ApprovalRequest, now: Date): State {
  return request.state === "pending" && isDue(request, now) ? "expired" : (request.state as State);
}

export function stageAt(request: ApprovalRequest, now: Date): Stage {
  if (request.state !== "approved") return stateAt(request, now);
  if (request.consumedAt) return "used";
  return request.endedAt || isDue(request, now) ? "expired" : "approved";
}

/** Where a sealed part of a request belongs, so that it opens nowhere else. */
export const placeOf = (ref: string, part: "summary" | "call" | "relay"): string => `approval/${ref}/${part}`;

/** What every audit record about a request starts from. */
export function entryAbout(request: ApprovalRequest, happened: string): AuditEntry {
  return {
    kind: `approval.${happened}`,
    ref: request.id,
    user: request.user,
    session: request.session ?? undefined,
    source: request.source,
    tool: request.tool ?? undefined,
    target: request.target,
    rule: request.rule ?? undefined,
  };
}

/** Anything else is no reference, and some text would be an error for the database. */
export const isRef = (text: string): boolean => /^[\da-f-]{36}$/.test(text);
