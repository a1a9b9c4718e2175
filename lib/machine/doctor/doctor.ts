import { HARNESS_NAMES } from "@/lib/harness/harness";
import { SETTINGS } from "@/lib/harness/settings";
import { foundHarnesses, installedTarget } from "../install/survey";
import { requireMachine } from "../machine";
import { examine, type Finding, fault } from "./finding";
import { checkGateway, checkHook, checkSettings } from "./harness-checks";
import { checkBoundary, checkDaemon, checkEnrolment, checkServer, checkSpool } from "./machine-checks";

/** Checks the machine from its enrolment to each installed hook. What rests on a failed check is not tried. */
export async function diagnose(report: (finding: Finding) => void): Promise<Finding[]> {
  const findings: Finding[] = [];
  async function passes(...check: Parameters<typeof examine>): Promise<boolean> {
    const finding = await examine(...check);
    findings.push(finding);
    report(finding);
    return finding.level !== "fault";
  }

  const online =
    (await passes("Enrolment", checkEnrolment)) &&
    (await passes("Server", () => checkServer(requireMachine())));
  if (online) await passes("Boundary", () => checkBoundary(requireMachine()));

  let installed = false;
  let sessionStarted = false;
  for (const harness of foundHarnesses()) {
    const { title } = SETTINGS[harness];
    const sound = await passes(`${title} settings`, () => checkSettings(harness));
    const target = sound ? installedTarget(harness) : undefined;
    installed ||= !sound || target !== undefined;
    if (!target || !online || !(await passes(`${title} hook`, () => checkHook(target)))) continue;
    sessionStarted = true;
    await passes(`${title} gateway`, () => checkGateway(target));
  }
  if (!installed)
    await passes("Harnesses", () =>
      fault(`None is governed. Run: straza install ${HARNESS_NAMES.join("|")}`),
    );
  if (sessionStarted) await passes("Daemon", () => checkDaemon(requireMachine()));
  if (online) await passes("Audit spool", () => checkSpool(requireMachine()));
  return findings;
}
