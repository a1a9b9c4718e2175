import { existsSync, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { stateDirectory } from "@/lib/base/state-directory";
import { quoteWord } from "@/lib/policy/shell/quote";
import { wantsDaemon } from "../background";
import { askDaemon } from "../daemon/socket";
import { listIfThere } from "../files";
import { localServerAt, withLocalServer } from "../local-server";
import { followKey, type Machine, requireMachine } from "../machine";
import { ask, PATIENTLY } from "../server";
import { flush } from "../spool/upload";
import { fault, note, ok, type Verdict } from "./finding";

export function checkEnrolment(): Verdict {
  const { enrolled, user, server } = requireMachine();
  if (!enrolled) return ok(`A job with an agent token for ${server}.`);
  const directory = stateDirectory();
  if ((statSync(directory).mode & 0o077) === 0) return ok(`Enrolled with ${server} as ${user}.`);
  return fault(`Other users can open ${directory}. Run: chmod 700 ${quoteWord(directory)}`);
}

export async function checkServer(machine: Machine): Promise<Verdict> {
  const { key } = await withLocalServer(machine, () => ask(machine, "key", {}));
  await followKey(machine, (await ask(machine, "snapshot", {}, PATIENTLY)).endorsements, key);
  return ok("It answers, accepts this machine and holds the pinned key.");
}

export function checkBoundary({ server }: Machine): Verdict {
  if (localServerAt(server)) {
    return note(
      "The server runs as your own OS user, as your agents do, so it stops their mistakes but not an agent that sets out to get around it. For that, run it as another user or on another host.",
    );
  }
  const { protocol, hostname } = new URL(server);
  if (protocol === "https:") return ok("The server is reached over TLS.");
  return ["localhost", "127.0.0.1", "[::1]"].includes(hostname)
    ? note(
        "The server is on this host. It is a boundary only if it runs as another OS user than your agents.",
      )
    : note(
        "Credentials and calls reach the server unencrypted. Put it behind TLS, and enrol with its https address.",
      );
}

const DAEMON_START_MS = 5000;

/** To be run after a session has started, since that is what starts the daemon. */
export async function checkDaemon(machine: Machine): Promise<Verdict> {
  if (!wantsDaemon(machine))
    return note(
      "Not used here, so hooks are slower, and a revocation takes effect when the session's token expires.",
    );
  if (!existsSync("/usr/bin/perl"))
    return note("Hooks reach the daemon through /usr/bin/perl, and are slower without it. Install perl.");
  let status = await askDaemon(machine.directory, "status");
  for (const deadline = Date.now() + DAEMON_START_MS; !status?.connected && Date.now() < deadline; ) {
    status = await sleep(100).then(() => askDaemon(machine.directory, "status"));
  }
  if (status?.connected) return ok(`Running as process ${status.pid}, and listening for revocations.`);
  return status
    ? fault("It runs, but hears nothing from the server. Check that no proxy buffers /api/agent/watch.")
    : fault("It does not start. To see why, run: straza daemon");
}

export async function checkSpool(machine: Machine): Promise<Verdict> {
  const { missing } = await flush(machine);
  if (missing > 0)
    return note(
      `${missing} audit records were lost before they were uploaded. Keep clean-up jobs out of ${machine.directory}.`,
    );
  const aside = listIfThere(machine.directory).find((name) => name.startsWith("unsent-"));
  if (aside)
    return note(
      `${machine.directory}/${aside} holds an earlier enrolment's records. Hand them to its administrator, then delete them.`,
    );
  return ok("Every audit record has been uploaded.");
}
