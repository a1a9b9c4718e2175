import { modelAnswers } from "@/lib/answers/models";
import { sha256 } from "@/lib/base/digest";
import { Refusal } from "@/lib/base/errors";
import type { Core } from "@/lib/core/core";
import type { OnExceed } from "@/lib/documents/kinds/budget";
import { identityCache } from "@/lib/live/identity-cache";
import type { LiveState } from "@/lib/live/live";
import { authenticateAgent } from "@/lib/sessions/authenticate";
import { type Agent, readStanding, sessionEnded } from "@/lib/sessions/standing";
import type { Row } from "@/lib/store/types";
import type { RunLimit } from "./limits";

export const KEY_PREFIX = "cs_run_";

/** Whoever makes a model call. */
export interface ModelCaller {
  agent: Agent;
  limit?: RunLimit;
}

export function limitOfRun(run: Row.ModelRun | null): RunLimit | undefined {
  return run?.limitNanos ? { nanos: Number(run.limitNanos), onExceed: run.onExceed as OnExceed } : undefined;
}

function refuseUnlessOpen(run: Row.ModelRun | null): asserts run is Row.ModelRun {
  if (!run || run.endedAt || run.expiresAt <= new Date())
    throw new Refusal("UNAUTHORIZED", modelAnswers.runEnded);
}

/** Long enough that an agent's calls find their caller here. Any change of an identity drops them all. */
const cached = identityCache<ModelCaller>(10 * 60_000);

/** The caller in a session, as of that state. */
export function callerIn({ db }: Core, state: LiveState, session: string): Promise<ModelCaller> {
  return cached(state, session, async () => {
    const run = await db.modelRun.findUnique({ where: { session } });
    if (run) refuseUnlessOpen(run);
    return { agent: await readStanding(db, session), limit: limitOfRun(run) };
  });
}

/** Takes a run's key, a session token or a gateway token. */
export async function identifyModelCaller(core: Core, credential: string): Promise<ModelCaller> {
  const state = await core.live.current();
  if (!credential.startsWith(KEY_PREFIX))
    return callerIn(core, state, (await authenticateAgent(core, credential)).session);
  const caller = await cached(state, credential, async () => {
    const run = await core.db.modelRun.findUnique({ where: { tokenDigest: sha256(credential) } });
    refuseUnlessOpen(run);
    return callerIn(core, state, run.session);
  });
  if (state.identity.ended.has(caller.agent.session)) throw sessionEnded();
  return caller;
}
