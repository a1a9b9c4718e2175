import type { Core } from "@/lib/core/core";
import { DAY_SECONDS } from "@/lib/policy/duration";
import type { SignInSettings } from "@/lib/settings/sections/sign-in";
import type { Prisma } from "@/lib/store/types";

/** The people who have a password, and may use it. */
export const withUsablePassword = ({ passwords, breakGlassUser }: SignInSettings): Prisma.UserWhereInput => ({
  passwordHash: { not: null },
  name: passwords === "breakGlass" ? breakGlassUser : undefined,
});

/** A person without a password answers to the identity provider, if there is one, and must show up there. */
export function nextSignInDue({ settings }: Core): Date | null {
  const { issuer, maxAgeDays } = settings.signIn.oidc;
  return issuer ? new Date(Date.now() + maxAgeDays * DAY_SECONDS * 1000) : null;
}

/** Starts the clock of those who were here before the provider was, or before `maxAgeDays` was lowered. */
export async function alignSignInDues(core: Core): Promise<void> {
  const exempt = withUsablePassword(core.settings.signIn);
  await core.db.user.updateMany({
    where: { ...exempt, signInDueAt: { not: null } },
    data: { signInDueAt: null },
  });
  const signInDueAt = nextSignInDue(core);
  if (!signInDueAt) return;
  await core.db.user.updateMany({
    where: { type: "human", NOT: exempt, OR: [{ signInDueAt: null }, { signInDueAt: { gt: signInDueAt } }] },
    data: { signInDueAt },
  });
}
