import { newId } from "@/lib/base/id";
import type { Core } from "@/lib/core/core";
import { decide } from "@/lib/policy/decide";
import type { PolicyEvent } from "@/lib/policy/types";
import { type AuditEntry, decisionEntry } from "@/lib/protocol/audit-entry";
import { effectOf } from "../call";

/** Decides a call by live policy and records it, as a hook or the gateway does. Returns the record's id. */
export async function recordCall(
  core: Core,
  user: string,
  call: Partial<PolicyEvent>,
  more: Partial<AuditEntry> = {},
) {
  const subject = { user, roles: ["dev"] };
  const event: PolicyEvent = { kind: "tool.pre", tool: "shell.exec", ...call };
  const decision = decide((await core.live.current()).config.policy, subject, event);
  const outcome = { effect: effectOf(decision) };
  const id = newId();
  await core.audit.record({
    ...decisionEntry({ subject, event, decision, outcome, privacy: "masked", digest: id }),
    id,
    source: "hook",
    ...more,
  });
  return id;
}
