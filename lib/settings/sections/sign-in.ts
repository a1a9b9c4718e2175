import { z } from "zod";
import { isLoopback } from "@/lib/base/http";
import { documentName } from "@/lib/documents/kinds/envelope";

const oidcSettings = z.strictObject({
  issuer: z
    .url({ protocol: /^https?$/, abort: true })
    // next-auth does not check an ID token's signature: only TLS shows that it came from the provider.
    .refine(
      (url) => /^https:/i.test(url) || isLoopback(new URL(url)),
      "use https, unless the provider is on this machine",
    )
    .optional()
    .describe("The OpenID Connect provider. Setting it turns on sign-in through that provider."),
  clientId: z.string().default("countersign").describe("This server's client id at the provider."),
  clientSecret: z.string().optional().describe("Its client secret. Leave it out for a public client."),
  clientAuthentication: z
    .enum(["client_secret_basic", "client_secret_post"])
    .default("client_secret_basic")
    .describe("How the client is registered to send its secret."),
  label: z.string().default("single sign-on").describe("The provider's name on the sign-in page."),
  scope: z.string().default("openid profile email").describe("The scopes to ask for."),
  nameClaim: z.string().default("email").describe("The claim that becomes a person's user name."),
  groupsClaim: z.string().default("groups").describe("The claim that lists a person's groups."),
  roles: z
    .record(documentName, z.array(z.string()))
    .default({})
    .describe("For each role, the groups whose members hold it."),
  adminGroups: z.array(z.string()).default([]).describe("Groups whose members are admins."),
  editorGroups: z.array(z.string()).default([]).describe("Groups whose members are editors."),
  viewerGroups: z.array(z.string()).default([]).describe("Groups whose members are viewers."),
  requireAuthTime: z
    .boolean()
    .default(true)
    .describe("A sign-in is fresh enough to add a device only by the ID token's auth_time."),
  maxAgeDays: z
    .number()
    .positive()
    .default(14)
    .describe("A machine stops renewing when its person has not signed in at the provider for this long."),
});

export const signInSettings = z.strictObject({
  passwords: z
    .enum(["everyone", "breakGlass"])
    .default("everyone")
    .describe("Who may sign in with a password: anyone who has one, or only the break-glass account."),
  breakGlassUser: z.string().toLowerCase().default("admin").describe("The break-glass account's name."),
  oidc: oidcSettings.prefault({}),
});

export type SignInSettings = z.output<typeof signInSettings>;
