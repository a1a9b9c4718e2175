import { z } from "zod";
import type { Actor } from "@/lib/core/change";
import { secretName } from "@/lib/documents/kinds/app";
import { awaitsFirstAcceptance, checkIfUnreached } from "@/lib/gateway/catalog/review";
import { userName } from "@/lib/identity/accounts";
import { listUserSecrets, removeUserSecret, setUserSecret, userSecretSchema } from "@/lib/secrets/personal";
import {
  holderSchema,
  listSecrets,
  putSecret,
  removeSecret,
  type SecretChange,
  secretSchema,
  secretValue,
} from "@/lib/secrets/shared";
import { acts, reads, type Services } from "../operation";

const byName = z.object({ name: secretName });
const placed = byName.extend({ holder: holderSchema.optional() });
const own = byName.extend({
  app: z.string(),
  user: userName.optional().describe("An agent that you sponsor."),
});
const putSchema = z.object({ holder: z.string().nullable(), warnings: z.array(z.string()) });

/** An App that was published before it had its secret has its tools read and accepted now. */
async function put(
  { core, gateway }: Services,
  actor: Actor,
  change: SecretChange,
): Promise<z.infer<typeof putSchema>> {
  const { holder, released } = await putSecret(core, actor, change);
  const app = released && holder?.startsWith("App/") && holder.slice("App/".length);
  const waiting = app && (await awaitsFirstAcceptance(gateway.parts, app)) ? [app] : [];
  return { holder, warnings: await gateway.acceptPublished(waiting) };
}

export const secrets = {
  list: reads("viewer")
    .route({ method: "GET", path: "/secrets", summary: "List shared secrets, without their values" })
    .output(z.array(secretSchema))
    .handler(({ context }) => listSecrets(context.core)),

  set: acts("admin")
    .route({ method: "PUT", path: "/secrets/{name}", summary: "Set a shared secret" })
    .input(placed.extend({ value: secretValue }))
    .output(putSchema)
    .handler(({ context, input }) => put(context, context.caller.actor, input)),

  release: acts("admin")
    .route({
      method: "POST",
      path: "/secrets/{name}/binding",
      summary: "Give a secret to a destination as it is now",
    })
    .input(placed)
    .output(putSchema)
    .handler(({ context, input }) => put(context, context.caller.actor, input)),

  remove: acts("admin")
    .route({ method: "DELETE", path: "/secrets/{name}", summary: "Remove a shared secret" })
    .input(byName)
    .handler(({ context: { core, caller }, input }) => removeSecret(core, caller.actor, input.name)),

  mine: reads("member")
    .route({ method: "GET", path: "/my-secrets", summary: "List your own secrets and your agents'" })
    .output(z.array(userSecretSchema))
    .handler(({ context: { core, caller } }) => listUserSecrets(core, caller.account)),

  setMine: acts("member")
    .route({ method: "PUT", path: "/my-secrets/{app}/{name}", summary: "Set your own secret for an App" })
    .input(own.extend({ value: secretValue, destination: z.string().optional() }))
    .handler(async ({ context: { core, gateway, caller }, input }) => {
      const { app, name, user = caller.account.name } = input;
      await setUserSecret(core, caller, { user, app, name }, input);
      checkIfUnreached(gateway.parts, app, user);
    }),

  removeMine: acts("member")
    .route({
      method: "DELETE",
      path: "/my-secrets/{app}/{name}",
      summary: "Remove your own secret for an App",
    })
    .input(own)
    .handler(({ context: { core, caller }, input: { app, name, user = caller.account.name } }) =>
      removeUserSecret(core, caller, { user, app, name }),
    ),
};
