import { diagnose } from "@/lib/machine/doctor/doctor";
import type { Finding } from "@/lib/machine/doctor/finding";
import { cellText, type JsonOption, print, printJson } from "../output";

const MARKS: Record<Finding["level"], string> = { ok: "ok   ", note: "note ", fault: "FAULT" };

/** Prints each finding as it is made, and says whether the machine is sound. */
export async function runDoctor({ json }: JsonOption = {}): Promise<boolean> {
  const findings = await diagnose(({ level, check, text }) => {
    if (!json) print(`${MARKS[level]} ${check}: ${cellText(text)}`);
  });
  const faults = findings.filter(({ level }) => level === "fault").length;
  if (json) printJson(findings);
  else print(faults === 0 ? "No faults." : `${faults} ${faults === 1 ? "fault" : "faults"}.`);
  if (faults > 0) process.exitCode = 1;
  return faults === 0;
}
