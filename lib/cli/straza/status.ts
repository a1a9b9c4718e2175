import { HARNESS_NAMES, type HarnessName } from "@/lib/harness/harness";
import { askDaemon } from "@/lib/machine/daemon/socket";
import { installedTarget } from "@/lib/machine/install/survey";
import { type Machine, requireMachine } from "@/lib/machine/machine";
import { storedSnapshot } from "@/lib/machine/session/policy";
import { claimsOf } from "@/lib/machine/session/standing";
import { allSessions } from "@/lib/machine/session/state";
import { countSpooled } from "@/lib/machine/spool/upload";
import { type JsonOption, printFields, printList } from "../output";

interface SessionStatus {
  id: string;
  harness?: string;
  workspace?: string;
  attestation?: string;
  state: "active" | "idle" | "revoked" | "refused";
}

function hooksOf(harness: HarnessName): "none" | "user" | "managed" | "unreadable" {
  try {
    const target = installedTarget(harness);
    return !target ? "none" : target.scope.managed ? "managed" : "user";
  } catch {
    return "unreadable";
  }
}

/** An idle session's token has expired. It renews itself on its next call. */
function sessionsOf(machine: Machine): SessionStatus[] {
  return allSessions(machine).map(({ state: stored }) => {
    const { subject, workspace, expiresAt = 0 } = claimsOf(machine, stored) ?? {};
    const state = stored.revoked
      ? "revoked"
      : stored.refused
        ? "refused"
        : expiresAt > Date.now()
          ? "active"
          : "idle";
    return { id: stored.id, harness: subject?.harness, workspace, attestation: subject?.attestation, state };
  });
}

/** What this machine knows by itself. It asks the server nothing. */
export async function printStatus(options: JsonOption): Promise<void> {
  const machine = requireMachine();
  const { server, user, key } = machine;
  const snapshot = storedSnapshot(machine);
  const policy = snapshot && { id: snapshot.id, epoch: snapshot.epoch, version: snapshot.version };
  const daemon = await askDaemon(machine.directory, "status");
  const hooks = Object.fromEntries(HARNESS_NAMES.map((harness) => [harness, hooksOf(harness)]));
  const spooled = countSpooled(machine);
  const sessions = sessionsOf(machine);
  printFields(
    options,
    { server, user, machine: machine.machine, key, policy, daemon, hooks, spooled, sessions },
    {
      Server: server,
      User: user ?? "an agent token's",
      Machine: machine.machine,
      "Pinned key": key,
      Policy: policy ? `${policy.id}, version ${policy.version}` : "not fetched yet",
      Daemon: daemon ? `process ${daemon.pid}, ${daemon.connected ? "connected" : "offline"}` : "not running",
      Hooks: Object.entries(hooks).map(([harness, scope]) => `${harness}: ${scope}`),
      "Records to upload": spooled,
      Sessions: sessions.length,
    },
  );
  if (options.json || sessions.length === 0) return;
  console.log();
  printList(options, sessions, {
    SESSION: ({ id }) => id,
    STATE: ({ state }) => state,
    HARNESS: ({ harness }) => harness,
    ATTESTATION: ({ attestation }) => attestation,
    WORKSPACE: ({ workspace }) => workspace,
  });
}
