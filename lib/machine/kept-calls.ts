import { rmSync } from "node:fs";
import { join } from "node:path";
import { parseJson, stringifyJson } from "@/lib/base/json";
import type { PolicyEvent } from "@/lib/policy/types";
import { listIfThere, readIfThere, writePrivate } from "./files";
import type { Machine } from "./machine";
import { ask } from "./server";

/** Under `privacy.arguments: onMachine`, a held call is kept here alone, until its request ends. */
const directoryOf = (machine: Machine): string => join(machine.directory, "held");

const isRef = (name: string): boolean => /^[0-9a-f-]{36}$/.test(name);

export const keptRefs = (machine: Machine): string[] => listIfThere(directoryOf(machine)).filter(isRef);

export async function keepCall(machine: Machine, ref: string, event: PolicyEvent): Promise<void> {
  if (isRef(ref)) await writePrivate(join(directoryOf(machine), ref), stringifyJson(event));
}

export function keptCall(machine: Machine, ref: string): PolicyEvent | undefined {
  const text = isRef(ref) ? readIfThere(join(directoryOf(machine), ref)) : undefined;
  return text === undefined ? undefined : (parseJson(text) as PolicyEvent);
}

export async function forgetEndedCalls(machine: Machine): Promise<void> {
  const refs = keptRefs(machine).slice(0, 500);
  if (refs.length === 0) return;
  const open = new Set((await ask(machine, "still-open", { refs })).refs);
  for (const ref of refs) if (!open.has(ref)) rmSync(join(directoryOf(machine), ref), { force: true });
}
