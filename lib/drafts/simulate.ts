import { z } from "zod";
import { parseJson } from "@/lib/base/json";
import type { Core } from "@/lib/core/core";
import { findAccount, subjectOf, userName } from "@/lib/identity/accounts";
import { explain, type Step } from "@/lib/policy/explain";
import type { Policy } from "@/lib/policy/load";
import { eventSchema, subjectSchema } from "@/lib/policy/schemas";
import type { Decision, PolicyEvent, Subject } from "@/lib/policy/types";
import { EFFECTS, targetOf } from "@/lib/protocol/audit-entry";
import { effectOf } from "@/lib/replay/call";
import { atGateway, type Side } from "@/lib/replay/gateway";
import { proposeValid } from "./proposal";
import { readPublished } from "./published";
import { contentSchema } from "./schemas";

export const simulationSchema = contentSchema.extend({
  subject: subjectSchema
    .extend({ user: userName, roles: z.array(z.string()).optional() })
    .describe("What is left out is taken from the user, if there is one of that name."),
  event: eventSchema.omit({ args: true }).extend({ kind: eventSchema.shape.kind.default("tool.pre") }),
  args: z.string().optional().describe("The call's arguments, as JSON text."),
  direct: z.boolean().default(false).describe("An MCP call goes to its server without the gateway."),
});
type Simulation = z.output<typeof simulationSchema>;

const verdictSchema = z.object({
  effect: z.enum(EFFECTS),
  why: z.string(),
  decision: z.custom<Decision>(),
  steps: z.array(z.custom<Step>()),
});
export type Verdict = z.output<typeof verdictSchema>;

export const simulatedSchema = z.object({
  roles: z.array(z.string()),
  live: verdictSchema,
  draft: verdictSchema,
});

function verdictOf(policy: Policy, subject: Subject, event: PolicyEvent): Verdict {
  const explanation = explain(policy, subject, event);
  return { ...explanation, effect: effectOf(explanation.decision) };
}

const unreached = (event: PolicyEvent): Verdict => ({
  effect: "deny",
  why: "No access row of these roles reaches the tool, so the gateway does not offer it.",
  decision: { effect: "deny", reason: `unknown tool "${targetOf(event)}"` },
  steps: [],
});

/** One call, decided by what is live and by what the content would make live. Nothing runs or is recorded. */
export async function simulate(
  core: Core,
  simulation: Simulation,
): Promise<z.output<typeof simulatedSchema>> {
  const account = await findAccount(core.db, simulation.subject.user);
  const given = Object.entries(simulation.subject).filter(([, value]) => value !== undefined);
  const subject: Subject = {
    user: simulation.subject.user,
    roles: [],
    ...(account && subjectOf(account)),
    ...Object.fromEntries(given),
  };
  const event = {
    ...simulation.event,
    args: simulation.args === undefined ? undefined : parseJson(simulation.args),
  };
  const throughGateway = event.tool === "mcp.call" && !simulation.direct;

  function under(side: Side & { policy: Policy }): Verdict {
    const asked = throughGateway ? atGateway(side, subject, event) : event;
    return asked ? verdictOf(side.policy, subject, asked) : unreached(event);
  }
  const published = await readPublished(core);
  return {
    roles: [...subject.roles],
    live: under(published.config),
    draft: under(await proposeValid(published, simulation)),
  };
}
