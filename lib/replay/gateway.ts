import type { Config } from "@/lib/live/config";
import { compilePatterns } from "@/lib/policy/match/pattern";
import type { PolicyEvent, Subject } from "@/lib/policy/types";

/** The documents that decide calls, live or as a draft would leave them. */
export type Side = Pick<Config, "documents">;

/** The event as the gateway would put it to policy, or nothing if no access row would let it get that far. */
export function atGateway(side: Side, subject: Subject, event: PolicyEvent): PolicyEvent | undefined {
  const { app = "", toolName = "" } = event;
  if (app === "straza") return event;
  const granted =
    side.documents.App.has(app) &&
    subject.roles.some((role) =>
      side.documents.Role.get(role)?.spec.access.some(
        (row) => row.app === app && compilePatterns(row.tools)(toolName),
      ),
    );
  return granted ? { ...event, granted } : undefined;
}
