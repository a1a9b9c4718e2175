import { z } from "zod";
import { Refusal } from "@/lib/base/errors";
import { accountSchema, sponsoredBy, userName } from "@/lib/identity/accounts";
import { identifyCaller } from "@/lib/identity/callers";
import { limitLogin, startLogin } from "@/lib/identity/logins";
import { readSignInMethods, signInMethods } from "@/lib/identity/methods";
import {
  collectPairing,
  confirmPairing,
  describePairing,
  pairingRequest,
  startPairing,
} from "@/lib/identity/pairing";
import { changeOwnPassword, ownPasswordChange } from "@/lib/identity/password-changes";
import { newPassword } from "@/lib/identity/passwords";
import { revokeToken } from "@/lib/identity/revoke";
import { completeSetup } from "@/lib/identity/setup";
import { checkPassword } from "@/lib/identity/sign-in";
import { tokenLabel } from "@/lib/identity/tokens";
import { acts, anyone, reads } from "../operation";

const code = z
  .string()
  .trim()
  .toUpperCase()
  .regex(/^[A-Z]{4}-[A-Z]{4}$/, "write it as the terminal shows it, such as BCDF-GHJK");

export const auth = {
  me: reads("member")
    .route({ method: "GET", path: "/me", summary: "The caller's own account" })
    .output(accountSchema)
    .handler(({ context }) => context.caller.account),

  methods: anyone
    .route({ method: "GET", path: "/sign-in-methods", summary: "How people sign in to this server" })
    .output(signInMethods)
    .handler(({ context }) => readSignInMethods(context.core)),

  setup: anyone
    .route({
      method: "POST",
      path: "/setup",
      summary: "Create the first admin with the one-use link's token",
    })
    .input(
      z.object({ token: z.string(), name: userName, password: newPassword, email: z.email().optional() }),
    )
    .output(accountSchema)
    .handler(({ context, input: { token, ...admin } }) => completeSetup(context.core, token, admin)),

  login: anyone
    .route({ method: "POST", path: "/login", summary: "Exchange a password for a strazactl token" })
    .input(
      z.object({
        name: z.string(),
        password: z.string().max(1024),
        kind: z.enum(["login", "confirmation"]).default("login"),
        label: tokenLabel.optional(),
        limited: z.boolean().default(false),
      }),
    )
    .output(z.object({ token: z.string() }))
    .handler(async ({ context: { core, request }, input: { name, password, ...login } }) => {
      const caller = await identifyCaller(core, request).catch(() => undefined);
      const proof = await checkPassword(core, { name, password, source: "strazactl", token: caller?.token });
      return { token: (await startLogin(core, { ...login, ...proof })).secret };
    }),

  changePassword: acts("member")
    .route({
      method: "POST",
      path: "/me/password",
      summary: "Change your password, which ends your other sign-ins",
    })
    .input(ownPasswordChange)
    .output(z.object({ mark: z.string().describe("By which the sign-in page knows this browser again.") }))
    .handler(({ context: { core, caller }, input }) => changeOwnPassword(core, caller, input)),

  limit: reads("member")
    .route({ method: "POST", path: "/login/limit", summary: "Leave this login able to read and draft only" })
    .handler(({ context }) => limitLogin(context.core, context.caller.token.id)),

  logout: reads("member")
    .route({ method: "POST", path: "/logout", summary: "Revoke the credential of this request" })
    .handler(({ context: { core, caller } }) => revokeToken(core, caller.actor, caller.token.id)),
};

export const pairings = {
  start: anyone
    .route({ method: "POST", path: "/pairings", summary: "Get a code for a person to confirm" })
    .input(pairingRequest)
    .output(z.object({ code: z.string(), secret: z.string(), url: z.string() }))
    .handler(({ context, input }) => startPairing(context.core, input)),

  collect: anyone
    .route({
      method: "POST",
      path: "/pairings/collect",
      summary: "Get the token, once the code is confirmed",
    })
    .input(z.object({ secret: z.string() }))
    .output(z.object({ token: z.string().optional() }))
    .handler(async ({ context, input }) => ({ token: await collectPairing(context.core, input.secret) })),

  describe: reads("member")
    .route({ method: "GET", path: "/pairings/{code}", summary: "What a code asks for" })
    .input(z.object({ code }))
    .output(pairingRequest.extend({ sponsored: z.array(z.string()).describe("The caller's agents.") }))
    .handler(async ({ context: { core, caller }, input }) => ({
      ...(await describePairing(core, input.code)),
      sponsored: await sponsoredBy(core.db, caller.account.name),
    })),

  confirm: acts("member")
    .route({ method: "POST", path: "/pairings/{code}/confirm", summary: "Confirm a code" })
    .input(z.object({ code, user: userName.optional() }))
    .handler(({ context: { core, caller }, input }) => {
      // Otherwise a one-minute confirmation could be traded for a lasting login.
      if (caller.token.kind !== "browser") throw new Refusal("FORBIDDEN", "Confirm the code in the browser.");
      return confirmPairing(core, caller.actor, input.code, input.user);
    }),
};
