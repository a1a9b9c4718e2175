import { createHmac } from "node:crypto";
import { expectSuccess, post } from "./post";

export interface WebhookTarget {
  url: string;
  secret: string;
}

/** Marks a secret that is base64, as the Standard Webhooks libraries write it. */
const ENCODED = "whsec_";

/**
 * Posts JSON, signed as Standard Webhooks describes, and throws unless the answer is a 2xx. `id` stays the
 * same on a retry, so that the receiver can drop a repeat.
 */
export async function postSigned(
  { url, secret }: WebhookTarget,
  id: string,
  json: string,
  stopping?: AbortSignal,
): Promise<void> {
  const key = secret.startsWith(ENCODED) ? Buffer.from(secret.slice(ENCODED.length), "base64") : secret;
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signature = createHmac("sha256", key).update(`${id}.${timestamp}.${json}`).digest("base64");
  const headers = {
    "content-type": "application/json",
    "webhook-id": id,
    "webhook-timestamp": timestamp,
    "webhook-signature": `v1,${signature}`,
  };
  expectSuccess(url, await post(url, headers, json, stopping));
}
