import { grantsTool } from "@/lib/gateway/catalog/access";
import type { Config } from "@/lib/live/config";
import type { PolicyEvent, Subject } from "@/lib/policy/types";

/** The documents that decide calls, live or as a draft would leave them. */
export type Side = Pick<Config, "documents">;

/** The event as the gateway would put it to policy, or nothing if no access row would let it get that far. */
export function atGateway(side: Side, subject: Subject, event: PolicyEvent): PolicyEvent | undefined {
  const { app = "", toolName = "" } = event;
  if (app === "straza") return event;
  return grantsTool(side, subject.roles, app, toolName) ? { ...event, granted: true } : undefined;
}
