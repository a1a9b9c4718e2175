import { z } from "zod";
import { pageOf } from "@/lib/base/page";
import { userName } from "@/lib/identity/accounts";
import { revokeToken } from "@/lib/identity/revoke";
import {
  createToken,
  ISSUED_KINDS,
  listTokens,
  tokenFilter,
  tokenLabel,
  tokenSchema,
} from "@/lib/identity/tokens";
import { acts, reads } from "../operation";

const YEAR_SECONDS = 366 * 24 * 3600;

export const tokens = {
  list: reads("viewer")
    .route({ method: "GET", path: "/tokens", summary: "List tokens that have not expired" })
    .input(tokenFilter)
    .output(pageOf(tokenSchema))
    .handler(({ context, input }) => listTokens(context.core, input)),

  create: acts("admin")
    .route({ method: "POST", path: "/tokens", summary: "Create a token, which is shown this once" })
    .input(
      z.object({
        user: userName,
        kind: z.enum(ISSUED_KINDS),
        label: tokenLabel.optional(),
        seconds: z.number().positive().max(YEAR_SECONDS, "a token lasts a year at most").optional(),
      }),
    )
    .output(tokenSchema.extend({ secret: z.string() }))
    .handler(({ context: { core, caller }, input }) => createToken(core, caller.actor, input)),

  revoke: acts("admin")
    .route({ method: "DELETE", path: "/tokens/{id}", summary: "Revoke a token" })
    .input(z.object({ id: z.guid() }))
    .handler(({ context: { core, caller }, input }) => revokeToken(core, caller.actor, input.id)),
};
