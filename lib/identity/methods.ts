import { z } from "zod";
import type { Core } from "@/lib/core/core";
import { signInSettings } from "@/lib/settings/sections/sign-in";
import { countAdmins } from "./admins";

export const signInMethods = z.object({
  /** The identity provider's name, if there is one. */
  provider: z.string().nullable(),
  passwords: signInSettings.shape.passwords.unwrap(),
  hasAdmin: z.boolean(),
});

export async function readSignInMethods(core: Core): Promise<z.infer<typeof signInMethods>> {
  const { passwords, oidc } = core.settings.signIn;
  return { provider: oidc.issuer ? oidc.label : null, passwords, hasAdmin: (await countAdmins(core.db)) > 0 };
}
