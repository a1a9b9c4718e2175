import { createECDH, ECDH } from "node:crypto";
import { z } from "zod";
import { sha256 } from "@/lib/base/digest";
import { Refusal } from "@/lib/base/errors";
import type { Core } from "@/lib/core/core";
import type { Message } from "./notice";
import { expectSuccess, post, Undeliverable } from "./post";

const CURVE = "prime256v1";
const MOST_FOR_ONE_PERSON = 10;
const DAY_SECONDS = 86_400;

function isOnCurve(point: string): boolean {
  try {
    return ECDH.convertKey(point, CURVE, "base64url", "base64url", "uncompressed") === point;
  } catch {
    return false;
  }
}

export const subscriptionSchema = z.object({
  endpoint: z.url({ protocol: /^https?$/ }).max(2048),
  keys: z.object({
    p256dh: z.base64url().length(87).refine(isOnCurve, "give a P-256 public key"),
    auth: z.base64url().length(22),
  }),
});
export type Subscription = z.infer<typeof subscriptionSchema>;

/** Derived, so every replica has the same pair and there is nothing to set up. */
export function vapidKeys(core: Core): { publicKey: string; privateKey: string } {
  const pair = createECDH(CURVE);
  const secret = core.vault.derive("web-push");
  pair.setPrivateKey(secret);
  return { publicKey: pair.getPublicKey("base64url"), privateKey: secret.toString("base64url") };
}

/**
 * A browser chooses its endpoint, and this server will call it. Only the listed services are accepted:
 * unlike a check of the address, that leaves no name that a caller could point somewhere else later.
 */
export function isPushService(services: readonly string[], endpoint: string): boolean {
  const { origin, username, password } = new URL(endpoint);
  if (username || password) return false;
  return services.some((service) => {
    const [scheme = "", domain] = service.split("*");
    return domain === undefined ? origin === service : origin.startsWith(scheme) && origin.endsWith(domain);
  });
}

const placeOf = (id: string): string => `PushSubscription/${id}`;

/** A browser has one endpoint, so it follows whoever subscribed there last. */
export async function subscribe(core: Core, user: string, subscription: Subscription): Promise<void> {
  if (!isPushService(core.settings.notify.push.services, subscription.endpoint)) {
    const { origin } = new URL(subscription.endpoint);
    throw new Refusal(
      "BAD_REQUEST",
      `${origin} is not a push service that this server calls. An admin can add it to notify.push.services.`,
    );
  }
  const id = sha256(subscription.endpoint);
  const row = {
    user,
    sealed: core.vault.seal(JSON.stringify(subscription), placeOf(id)),
    createdAt: new Date(),
  };
  await core.db.$transaction(async (tx) => {
    await tx.pushSubscription.upsert({ where: { id }, create: { id, ...row }, update: row });
    const all = await tx.pushSubscription.findMany({ where: { user }, orderBy: { createdAt: "desc" } });
    const oldest = all.slice(MOST_FOR_ONE_PERSON).map((each) => each.id);
    await tx.pushSubscription.deleteMany({ where: { id: { in: oldest } } });
  });
}

export async function unsubscribe(core: Core, user: string, endpoint: string): Promise<void> {
  await core.db.pushSubscription.deleteMany({ where: { id: sha256(endpoint), user } });
}

export async function sendPush(core: Core, user: string, id: string, message: Message): Promise<void> {
  const row = await core.db.pushSubscription.findFirst({ where: { id, user } });
  if (!row) return;
  const subscription: Subscription = JSON.parse(core.vault.open(row.sealed, placeOf(id)));
  const { endpoint } = subscription;
  const { server, notify } = core.settings;
  if (!isPushService(notify.push.services, endpoint)) {
    throw new Undeliverable(`${new URL(endpoint).origin} is no longer in notify.push.services`);
  }

  // A push service wants a way to reach the sender, and Apple's refuses one at localhost.
  const subject = server.publicUrl.startsWith("https:") ? server.publicUrl : "mailto:countersign@example.com";
  const secondsLeft = message.expiresAt ? (Date.parse(message.expiresAt) - Date.now()) / 1000 : DAY_SECONDS;
  const { generateRequestDetails } = await import("web-push");
  const { headers, body } = generateRequestDetails(subscription, JSON.stringify(message), {
    vapidDetails: { subject, ...vapidKeys(core) },
    TTL: Math.ceil(Math.min(Math.max(secondsLeft, 0), DAY_SECONDS)),
    urgency: "high",
  });
  const status = await post(endpoint, headers, new Uint8Array(body), core.jobs.stopping);
  // The browser has given the subscription up.
  if (status === 404 || status === 410) await unsubscribe(core, user, endpoint);
  else expectSuccess(endpoint, status);
}
