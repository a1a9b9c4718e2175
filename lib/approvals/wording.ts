import type { Caveat } from "./model";
import type { CallView, RequestDetail } from "./shapes";

/** Words for people that the pages and strazactl share. */

export const CAVEAT_TEXT: Record<Caveat, string> = {
  anyArguments: "This approval covers one call of the tool with any arguments, not only those shown.",
  anyDirectory: "The agent named no directory, so this approval covers the command in any directory.",
  directoryUnreported:
    "Codex does not report where a command runs, so this approval covers it in any directory.",
};

export const ARGUMENTS_ABSENT: Partial<Record<CallView["state"], string>> = {
  outOfReach:
    "The arguments stay with the machine or gateway that saw the call, which is out of reach. The request cannot be approved until it is back or the agent sends the call again.",
  ended: "Arguments are not kept once a request has ended.",
  hidden: "Arguments are shown only to admins and to the people involved.",
};

function selectorInWords(selector: string): string {
  const [kind, name = ""] = selector.split(":").map((part) => part.trim());
  if (kind === "user") return name;
  if (kind === "group") return `editors in ${name}`;
  return name === "admin" ? "admins" : "editors and admins";
}

export function whoDecides(pool: RequestDetail["pools"][number], { user, sponsor }: RequestDetail): string {
  if (pool.requester) return `${user}, who made the request`;
  const named = new Set([
    ...pool.roles.map((role) => `holders of ${role}`),
    ...pool.approvers.map(selectorInWords),
    ...(pool.sponsor && sponsor ? [`${sponsor}, the sponsor`] : []),
  ]);
  const who = new Intl.ListFormat("en", { type: "disjunction" }).format(named);
  return pool.quorum > 1 ? `${pool.quorum} people among ${who}` : who;
}
