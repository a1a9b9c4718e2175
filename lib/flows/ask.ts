import { z } from "zod";
import { withdraw } from "@/lib/approvals/ending";
import { announce } from "@/lib/approvals/opening";
import { ask, consume, readRequest, type Standing } from "@/lib/approvals/requests";
import type { Approvals } from "@/lib/approvals/service";
import { Refusal } from "@/lib/base/errors";
import { newId } from "@/lib/base/id";
import type { Core } from "@/lib/core/core";
import { approversSchema } from "@/lib/documents/kinds/approvers";
import { waitSeconds } from "@/lib/documents/kinds/flow";
import { type Agent, readStanding } from "@/lib/sessions/standing";

/** Short enough for any proxy in between. */
const POLL_SECONDS = 25;
const SOURCE = "pipeline";

const line = (length: number): z.ZodString =>
  z
    .string()
    .trim()
    .min(1)
    .max(length)
    .regex(/^\P{Cc}*$/u, "write it on one line, without control characters");

export const askSchema = z.object({
  title: line(200),
  approvers: approversSchema,
  waitSeconds,
  facts: z
    .array(z.object({ label: line(60), value: line(1000) }))
    .max(20)
    .default([]),
});

export const askState = z.object({
  ref: z.string(),
  state: z.enum(["pending", "approved", "denied", "expired"]),
  url: z.string(),
  expiresAt: z.date(),
  decidedBy: z.string().optional(),
  reason: z.string().optional(),
});
type AskState = z.output<typeof askState>;

function stateOf(core: Core, { ref, stage, expiresAt, decidedBy, reason }: Standing): AskState {
  const url = `${core.settings.server.publicUrl}/self-service/approvals/${ref}`;
  // An approval counts once it is used, which is when the asker's standing is checked again.
  const state = stage === "used" ? "approved" : stage === "approved" ? "pending" : stage;
  return { ref, state, url, expiresAt, decidedBy, reason };
}

/**
 * Opens the approval step of a pipeline that runs elsewhere. It never joins another: jobs that share a
 * gateway token share a session, and would all go ahead on one approval.
 */
export async function askApproval(
  core: Core,
  { account, session }: Agent,
  question: z.output<typeof askSchema>,
): Promise<AskState> {
  const request = await core.audit.transaction((tx, note) =>
    ask(core, tx, note, {
      ...question,
      kind: "flow_step",
      key: newId(),
      user: account.name,
      session,
      source: SOURCE,
      target: "a pipeline step",
      selfApproval: true,
      windowSeconds: question.waitSeconds,
      payload: `${SOURCE} ${session}`,
    }),
  );
  announce(core, request.ref);
  return stateOf(core, request);
}

async function readOwn(core: Core, { session }: Agent, ref: string): Promise<Standing> {
  const request = await readRequest(core, core.db, ref);
  if (request?.payload === `${SOURCE} ${session}`) return request;
  throw new Refusal("NOT_FOUND", `This session has no approval step ${ref}. Ask again.`);
}

/** Waits a little for the answer. Asking again after a lost answer gives the same one. */
export async function awaitAnswer(
  approvals: Approvals,
  agent: Agent,
  ref: string,
  signal = new AbortController().signal,
): Promise<AskState> {
  const { core } = approvals;
  await readOwn(core, agent, ref);
  const request = await approvals.wait(ref, POLL_SECONDS, signal);
  if (request.stage !== "approved") return stateOf(core, request);
  await core.audit.transaction(async (tx, note) => {
    await readStanding(tx, agent.session);
    await consume(core, tx, note, ref, { session: agent.session });
  });
  core.bus.publish("approval", ref);
  return stateOf(core, await readOwn(core, agent, ref));
}

export async function withdrawAsk(core: Core, agent: Agent, ref: string): Promise<void> {
  await readOwn(core, agent, ref);
  const by = { user: agent.account.name, source: SOURCE };
  await core.audit.transaction(async (tx, note) => withdraw(tx, note, ref, by, await core.store.now(tx)));
  announce(core, ref);
}
