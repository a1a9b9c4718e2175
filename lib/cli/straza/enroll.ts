import { chmodSync, existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { newId } from "@/lib/base/id";
import { stateDirectory } from "@/lib/base/state-directory";
import { askDaemon } from "@/lib/machine/daemon/socket";
import { type Enrolment, enrolledMachine, saveEnrolment } from "@/lib/machine/machine";
import { ask, PATIENTLY } from "@/lib/machine/server";
import { spoolPath } from "@/lib/machine/spool/counter";
import { countSpooled, flush } from "@/lib/machine/spool/upload";
import { serverOrigin } from "../api-client";
import { pairInBrowser } from "../pair";
import { limitStoredLogin } from "../stored-login";

async function flushedWhole(): Promise<boolean> {
  try {
    const earlier = enrolledMachine();
    if (earlier) await flush(earlier, {});
    return earlier !== undefined && countSpooled(earlier) === 0;
  } catch {
    return false;
  }
}

/** An earlier enrolment's sessions and policy do not carry over. Records that could not be sent are set aside. */
async function clearEarlier(directory: string): Promise<void> {
  await askDaemon(directory, "stop");
  const spool = spoolPath({ directory });
  if (existsSync(spool) && !(await flushedWhole())) {
    const aside = join(directory, `unsent-${newId()}`);
    renameSync(spool, aside);
    console.error(`The earlier enrolment's audit records could not be uploaded. They are kept in ${aside}.`);
  }
  for (const name of ["spool", "sessions", "snapshot", "held"])
    rmSync(join(directory, name), { recursive: true, force: true });
}

/** Enrols with a one-use token, or else with a code that a person confirms in the browser. */
export async function enrolMachine(address: string, givenToken?: string): Promise<Enrolment> {
  const server = serverOrigin(address);
  const directory = stateDirectory();
  mkdirSync(directory, { recursive: true });
  chmodSync(directory, 0o700);
  const name = hostname();
  const token =
    givenToken ?? (await pairInBrowser(server, { purpose: "enroll", label: name, limited: false }));
  const platform = `${process.platform}-${process.arch}`;
  const enrolment = { server, ...(await ask({ server }, "enroll", { token, name, platform }, PATIENTLY)) };
  await clearEarlier(directory);
  await limitStoredLogin();
  await saveEnrolment(directory, enrolment);
  return enrolment;
}
