import type { Core } from "@/lib/core/core";

export interface SessionCookie {
  name: string;
  secure: boolean;
  /** Encrypts next-auth's JWT, whose `sub` is the id of the sign-in's token. */
  secret: string;
}

export function sessionCookie({ settings, vault }: Pick<Core, "settings" | "vault">): SessionCookie {
  const { protocol, port } = new URL(settings.server.publicUrl);
  const secure = protocol === "https:";
  // Cookies ignore ports, so two servers on one host need two names. next-auth joins all cookies whose
  // names begin with this one, so none may be the beginning of another.
  const name = `${secure ? "__Host-" : ""}countersign${port && `-${port}`}.sign-in`;
  return { name, secure, secret: vault.derive("cookies").toString("hex") };
}
