import { ORPCError, os } from "@orpc/server";
import type { Approvals } from "@/lib/approvals/service";
import { HTTP_STATUS, isRefusal, Refusal } from "@/lib/base/errors";
import type { Core } from "@/lib/core/core";
import type { Gateway } from "@/lib/gateway/gateway";
import { type Caller, identifyCaller } from "@/lib/identity/callers";
import { type ConsoleRole, hasConsoleRole } from "@/lib/identity/console-roles";

export interface Services {
  core: Core;
  approvals: Approvals;
  gateway: Gateway;
}

export interface ApiContext extends Services {
  request: Request;
}

/** A `member` is any user, with or without a console role. Such an operation checks whose data it is. */
export type Standing = "member" | ConsoleRole;

/** `act` is deciding, publishing or changing anything live. Only a person who is present may. */
export type Power = "read" | "draft" | "act";

interface ApiMeta {
  access?: "anyone" | { least: Standing; power: Power };
}

const base = os
  .$context<ApiContext>()
  .$meta<ApiMeta>({})
  .use(async ({ next }) => {
    try {
      return await next();
    } catch (error) {
      if (!isRefusal(error)) throw error;
      throw new ORPCError(error.code, { status: HTTP_STATUS[error.code], message: error.message });
    }
  });

export function authorize({ account, token }: Caller, least: Standing, power: Power): void {
  if (least !== "member" && !hasConsoleRole(account.consoleRole, least)) {
    throw new Refusal("FORBIDDEN", `This needs the console role ${least}. Ask an admin for it.`);
  }
  if (power !== "act") return;
  if (account.type !== "human" || token.kind === "api") {
    throw new Refusal(
      "FORBIDDEN",
      "An api token only reads and submits drafts. A person must sign in to do this.",
    );
  }
  if (token.limited) {
    throw new Refusal(
      "CONFIRMATION_REQUIRED",
      "An agent on this machine can read the stored login, so it only reads and drafts. Confirm with your password or in the browser.",
    );
  }
}

const guarded = (power: Power) => (least: Standing) =>
  base.meta({ access: { least, power } }).use(async ({ context, next }) => {
    const caller = await identifyCaller(context.core, context.request);
    authorize(caller, least, power);
    return next({ context: { caller } });
  });

/** Every operation starts from one of these four, which is how each says who may call it. */
export const reads = guarded("read");
export const drafts = guarded("draft");
export const acts = guarded("act");
export const anyone = base.meta({ access: "anyone" });
