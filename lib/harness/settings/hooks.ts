import { isObject, type JsonObject } from "@/lib/base/json";
import type { HarnessName } from "../harness";
import type { SettingsFile } from "./file";
import { valueAt } from "./syntax";

/** A launcher's file name. Hooks are known by it, so those of a state directory that has moved are found too. */
export const launcherName = (harness: HarnessName): string => `straza-hook-${harness}`;

/** All three harnesses list, for each event, groups of handlers. */
export interface HookGroup {
  matcher?: string;
  hooks: [JsonObject];
}

export interface FoundHook {
  event: string;
  /** Its group's place in the event's list, and its own in the group. */
  at: [group: number, handler: number];
  matcher?: unknown;
  handler: JsonObject;
}

function groupsOf(file: SettingsFile, event: string): unknown[] {
  const groups = file.table("hooks")[event] ?? [];
  if (Array.isArray(groups)) return groups;
  throw file.refusal(`hooks.${event} is not a list`);
}

export function allHooks(file: SettingsFile): FoundHook[] {
  return Object.entries(file.table("hooks")).flatMap(([event, groups]) =>
    [groups].flat().flatMap((group, groupAt) => {
      const matcher = valueAt(group, ["matcher"]);
      const found = (handler: unknown, handlerAt: number): FoundHook[] =>
        isObject(handler) ? [{ event, at: [groupAt, handlerAt], matcher, handler }] : [];
      return [valueAt(group, ["hooks"])].flat().flatMap(found);
    }),
  );
}

export function isOurs({ handler }: FoundHook): boolean {
  return /\/straza-hook-[a-z-]+'?( start| report)?$/.test(String(handler.command));
}

function removeHook(file: SettingsFile, { event, at: [group, handler] }: FoundHook): void {
  const handlers = ["hooks", event, group, "hooks"];
  const isAlone = file.get(...handlers, 1) === undefined;
  file.remove(isAlone ? handlers.slice(0, -1) : [...handlers, handler]);
}

export function hasHook(file: SettingsFile, event: string, { matcher, hooks: [wanted] }: HookGroup): boolean {
  const matches = (found: FoundHook): boolean =>
    found.event === event &&
    found.matcher === matcher &&
    JSON.stringify(found.handler) === JSON.stringify(wanted);
  return allHooks(file).some(matches);
}

/** Leaves exactly these of our hooks in the file, once each, and everyone else's as they are. */
export function setHooks(file: SettingsFile, wanted: Record<string, HookGroup>): void {
  const ours = allHooks(file).filter(isOurs);
  const isKept = ({ event }: FoundHook): boolean => {
    const group = wanted[event];
    return (
      !!group && hasHook(file, event, group) && ours.filter((other) => other.event === event).length === 1
    );
  };
  // From the last, so that the places of the others hold.
  for (const hook of ours.filter((hook) => !isKept(hook)).reverse()) removeHook(file, hook);
  for (const [event, group] of Object.entries(wanted)) {
    if (hasHook(file, event, group)) continue;
    const { length } = groupsOf(file, event);
    if (length > 0) file.set(["hooks", event, length], group);
    else file.set(["hooks", event], [group]);
  }
}
