import { startAuthentication, startRegistration } from "@simplewebauthn/browser";
import { get, set } from "idb-keyval";
import { client, type Output } from "@/components/api/client";
import type { Claim, Device, Signature } from "@/lib/devices/shapes";

const ALGORITHM = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
/** ES256, Ed25519 and RS256, as COSE numbers them. */
const PASSKEY_ALGORITHMS = [-7, -8, -257];

/** `here` says that this browser holds the key, or has made or used the passkey. */
export type MyDevice = Device & { here: boolean };
export type MyDevices = Omit<Output<typeof client.devices.mine>, "devices"> & { devices: MyDevice[] };

export async function readMyDevices(): Promise<MyDevices> {
  const mine = await client.devices.mine();
  const located = mine.devices.map(async (device) => ({ ...device, here: Boolean(await get(device.keyId)) }));
  return { ...mine, devices: await Promise.all(located) };
}

/** The active devices that could sign in this browser, the handiest first. A passkey may be on a phone. */
export function signersOf({ devices }: MyDevices, requirePasskey = false): MyDevice[] {
  const rank = ({ here, kind }: MyDevice): number => (here ? 0 : 2) + (kind === "browser" ? 0 : 1);
  return devices
    .filter(
      ({ state, kind, here }) => state === "active" && (kind === "passkey" || (here && !requirePasskey)),
    )
    .toSorted((a, b) => rank(a) - rank(b));
}

/** Why this page cannot make or use such a key, if it cannot. */
export function obstacleTo(kind: Device["kind"], publicUrl: string): string | undefined {
  if (!isSecureContext) {
    return "Browsers make keys only on HTTPS or localhost. Ask an admin to serve Countersign over HTTPS.";
  }
  if (kind === "browser") return undefined;
  if (/^[\d.]+$|^\[/.test(new URL(publicUrl).hostname)) {
    return "Passkeys need a host name. Ask an admin to put one in server.publicUrl.";
  }
  if (location.origin !== publicUrl) return `Passkeys work only at ${publicUrl}. Open that address.`;
  return "PublicKeyCredential" in window ? undefined : "This browser has no passkeys. Try another.";
}

const base64url = (bytes: ArrayBuffer | Uint8Array): string =>
  btoa(String.fromCharCode(...new Uint8Array(bytes)))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");

const signText = async (key: CryptoKey, text: string): Promise<string> =>
  base64url(await crypto.subtle.sign(ALGORITHM, key, new TextEncoder().encode(text)));

/** Browsers say only `NotAllowedError`, whether the person cancelled or the prompt failed. */
function explainPrompt(error: Error): never {
  if (error.name !== "NotAllowedError") throw error;
  throw new Error("The passkey prompt was closed, or could not verify you. Try again.", { cause: error });
}

export async function signWith(device: Device, claim: Claim): Promise<Signature> {
  const { challenge, statement, hash, rpId, passkeys } = await client.devices.challenge(claim);
  if (device.kind === "browser") {
    const key = await get<CryptoKey>(device.keyId);
    if (!key) throw new Error("This browser no longer holds its key. Reload the page and set it up again.");
    return { kind: "browser", challenge, device: device.id, value: await signText(key, statement) };
  }
  const assertion = await startAuthentication({
    optionsJSON: { challenge: hash, rpId, allowCredentials: passkeys, userVerification: "required" },
  }).catch(explainPrompt);
  await set(assertion.id, true);
  return { kind: "passkey", challenge, assertion: { ...assertion, clientExtensionResults: {} } };
}

export async function addThisBrowser(name: string): Promise<Device> {
  const keys = await crypto.subtle.generateKey(ALGORITHM, false, ["sign", "verify"]);
  const publicKey = base64url(await crypto.subtle.exportKey("spki", keys.publicKey));
  // Kept first: a first device whose key was then lost would leave its person needing an admin.
  await set(publicKey, keys.privateKey);
  void navigator.storage.persist();
  const { challenge, statement } = await client.devices.challenge({ act: "add" });
  const value = await signText(keys.privateKey, statement);
  return client.devices.add({ kind: "browser", name, challenge, publicKey, value });
}

export async function addPasskey(name: string, user: string): Promise<Device> {
  const { challenge, hash, rpId, passkeys } = await client.devices.challenge({ act: "add" });
  const attestation = await startRegistration({
    optionsJSON: {
      challenge: hash,
      rp: { id: rpId, name: "Countersign" },
      // An authenticator replaces a passkey that has the same user id, so each gets its own.
      user: { id: base64url(crypto.getRandomValues(new Uint8Array(16))), name: user, displayName: user },
      pubKeyCredParams: PASSKEY_ALGORITHMS.map((alg) => ({ alg, type: "public-key" })),
      excludeCredentials: passkeys,
      authenticatorSelection: { residentKey: "preferred", userVerification: "required" },
    },
  }).catch(explainPrompt);
  await set(attestation.id, true);
  return client.devices.add({
    kind: "passkey",
    name,
    challenge,
    attestation: { ...attestation, clientExtensionResults: {} },
  });
}

/** Admits one of the person's own devices with a signature where one is at hand, and any other as an admin. */
export async function admit(device: Device, me: string): Promise<Device> {
  const mine = device.user === me ? await readMyDevices() : undefined;
  // Only a passkey admits a further passkey.
  const byPasskey = device.kind === "passkey" && mine && signersOf(mine, true).length > 0;
  const signer = mine && signersOf(mine, byPasskey).find(({ here }) => here || !mine.mayVouch);
  const signature = signer && (await signWith(signer, { act: "admit", device: device.id }));
  return client.devices.admit({ id: device.id, signature });
}
