import { z } from "zod";
import { eventSchema, subjectSchema } from "@/lib/policy/schemas";
import { quoteArgv } from "@/lib/policy/shell/quote";
import type { Decision, PolicyEvent, Subject } from "@/lib/policy/types";
import { type Effect, targetOf } from "@/lib/protocol/audit-entry";

const LONGEST_CALL = 300;

export interface Call {
  subject: Subject;
  event: PolicyEvent;
  /** It came through the gateway, where an access row is the only grant. */
  gateway: boolean;
}

/** What a record lacks: the call's arguments, or under `onMachine` also its command, paths and URL. */
export type Gap = "arguments" | "input";

/** Machines write these details, so one odd record must not end a replay. */
const detailsSchema = z.object({
  subject: z.object(subjectSchema.shape),
  event: z.object(eventSchema.shape),
});

/** The call in a record's details, if they hold one. */
export function parseCall(details: string, source: string | null): Call | undefined {
  const { data } = detailsSchema.safeParse(JSON.parse(details));
  return data && { ...data, gateway: source === "gateway" || source === "flow" };
}

export function gapOf({ tool, command, argv, paths, url }: PolicyEvent): Gap {
  if (tool === "shell.exec") return command === undefined && !argv ? "input" : "arguments";
  if (tool === "net.fetch") return url === undefined ? "input" : "arguments";
  return tool?.startsWith("file.") && !paths ? "input" : "arguments";
}

export function describeCall(event: PolicyEvent): string {
  const text =
    (event.argv && quoteArgv(event.argv)) ||
    event.command ||
    event.paths?.join(" ") ||
    event.url ||
    targetOf(event);
  return text.length > LONGEST_CALL ? `${text.slice(0, LONGEST_CALL).toWellFormed()}…` : text;
}

export const effectOf = (decision: Decision): Effect =>
  decision.effect === "allow" && decision.gates.length > 0 ? "hold" : decision.effect;
