import { openRefs } from "@/lib/approvals/requests";
import type { Approvals } from "@/lib/approvals/service";
import { Refusal } from "@/lib/base/errors";
import { bearerOf, type Endpoint } from "@/lib/base/http";
import type { Core } from "@/lib/core/core";
import type { AnswerOf, Operation, RequestOf } from "@/lib/protocol/machine-api";
import { checkIn, endSession, renew } from "@/lib/sessions/check-in";
import { activeHost, enrol, type Host, identifyHost } from "@/lib/sessions/hosts";
import { Presence } from "@/lib/sessions/presence";
import { storeUpload } from "@/lib/sessions/upload";
import { Daemons } from "./daemons";
import { gateForHook } from "./hook-gate";
import { isOperation, readRequest } from "./requests";
import { signedSnapshot } from "./snapshot";

const HOUR_MS = 3600_000;

type Handlers = {
  [Name in Operation]: (body: RequestOf<Name>, request: Request) => Promise<AnswerOf<Name> | Response>;
};

function handlers(core: Core, approvals: Approvals): Handlers {
  const presence = new Presence(core);
  const daemons = new Daemons(core);
  approvals.serveFromMachines(async ({ machine, ref }) => {
    const event = await daemons.fetchCall(machine, ref);
    return event && { event, input: event.args };
  });
  const credentialOf = (request: Request): string => bearerOf(request) ?? "";
  const hostOf = (request: Request): Promise<Host> => identifyHost(core, credentialOf(request));

  return {
    key: async () => ({ key: (await core.live.current()).config.signingKey.publicKey }),
    enroll: (body) => enrol(core, body),
    "check-in": (body, request) => checkIn(core, presence, credentialOf(request), body),
    renew: async ({ session }, request) => renew(core, presence, await hostOf(request), session),
    end: async ({ session }, request) => endSession(core, await hostOf(request), session).then(() => ({})),
    async snapshot(_body, request) {
      await activeHost(core, credentialOf(request));
      // The token that sent the machine here may be from a replica that is ahead of this one.
      return signedSnapshot((await core.live.refresh()).config);
    },
    upload: async (body, request) => storeUpload(core, await hostOf(request), body),
    gate: (body, request) => gateForHook(core, approvals, request, body),
    watch: async (_body, request) => daemons.watch((await hostOf(request)).machine ?? ""),
    async show({ ref, event }, request) {
      if (daemons.receiveCall((await hostOf(request)).machine ?? "", ref, event)) return {};
      throw new Refusal("NOT_FOUND", "Nobody on this replica asked for that call. Send it again.");
    },
    "still-open": ({ refs }, request) =>
      hostOf(request).then(async () => ({ refs: await openRefs(core.db, refs) })),
  };
}

/** What an agent's machine calls, under `/api/agent/`. */
export function machineEndpoint(core: Core, approvals: Approvals): Endpoint {
  const handlerOf = handlers(core, approvals);
  core.jobs.every("transcript retention", HOUR_MS, () => {
    const before = new Date(Date.now() - core.settings.sessions.transcriptRetentionDays * 24 * HOUR_MS);
    return core.db.transcriptTurn.deleteMany({ where: { at: { lt: before } } });
  });

  async function handle<Name extends Operation>(name: Name, request: Request): Promise<Response> {
    const answer = await handlerOf[name](await readRequest(name, request), request);
    return answer instanceof Response ? answer : Response.json(answer);
  }
  return (request) => {
    const name = request.url.slice(request.url.lastIndexOf("/") + 1);
    if (isOperation(name)) return handle(name, request);
    throw new Refusal(
      "NOT_FOUND",
      "This server has no such operation. Install the same version on the machine.",
    );
  };
}
