import { decisionEntry, ruleLabel, targetOf } from "@/lib/protocol/audit-entry";
import type { Desk } from "./desk";
import { anyDirectoryKeyOf, commandOf, type Fingerprint, freesArguments, type Gated } from "./fingerprint";
import type { Caveat } from "./model";
import { announce, type NewRequest, type Opened, openOrJoin } from "./opening";
import { poolOf } from "./pools";
import type { ApprovalRequest } from "./record";
import { showCall } from "./shown";

/** A gated call on its way to a person. */
export interface Asking extends Gated, Fingerprint {
  via: "hook" | "gateway";
  /** The agent's own words for the approver. */
  reason?: string;
}

function caveatsOf(asking: Asking): Caveat[] {
  if (freesArguments(asking)) return ["anyArguments"];
  if (commandOf(asking.event) === undefined || asking.event.cwd !== undefined) return [];
  return [asking.via === "hook" ? "directoryUnreported" : "anyDirectory"];
}

function newRequest({ core, args }: Desk, asking: Asking): NewRequest {
  const { agent, event, gates, key, digest } = asking;
  const { account, subject, session, machine } = agent;
  const [gate] = gates;
  const privacy = core.settings.privacy.arguments;
  const shown = privacy === "masked" ? showCall(asking, asking.reason) : undefined;
  const decision = { effect: "allow", gates, serverCheck: false, classify: false } as const;
  return {
    kind: "tool_call",
    class: gate.class,
    key,
    digest,
    requester: account,
    origin: { source: asking.via, session, machine, harness: subject.harness },
    about: { target: targetOf(event), tool: event.tool, rule: ruleLabel(gate) },
    pools: gates.map((fired) => poolOf(fired, account)),
    notify: gates.every(({ notify }) => notify) ? gates.flatMap(({ notify = [] }) => notify) : undefined,
    context: {
      caveats: caveatsOf(asking),
      seen: shown ? undefined : args.digestOf(asking),
      anyDirectoryKey: anyDirectoryKeyOf(core.vault, asking),
    },
    windowSeconds: gate.windowSeconds,
    useSeconds: gate.class === "lasting" ? undefined : gate.useSeconds,
    shown,
    details: decisionEntry({ subject, event, decision, privacy }).details,
  };
}

/** Under `onMachine`, makes this gateway one of those that can show the call. Any retry does so again. */
export function witness({ args }: Desk, request: ApprovalRequest, asking: Asking): void {
  if (asking.via !== "gateway" || !args.areElsewhere(request)) return;
  args.remember(request.id, () => showCall(asking, asking.reason));
}

/** Opens a request for a call, or joins the one that won a race to open it. */
export async function requestFor(desk: Desk, asking: Asking): Promise<Opened> {
  const { core } = desk;
  const wanted = newRequest(desk, asking);
  const result = await core.audit.transaction((tx, note) => openOrJoin(core, tx, note, wanted));
  witness(desk, result.request, asking);
  if (result.opened) announce(core, result.request.id);
  return result;
}
