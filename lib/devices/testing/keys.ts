import { createHash, generateKeyPairSync, randomBytes, sign } from "node:crypto";
import { isoCBOR } from "@simplewebauthn/server/helpers";
import type { Core } from "@/lib/core/core";
import { findAccount } from "@/lib/identity/accounts";
import { startLogin } from "@/lib/identity/logins";
import { issueChallenge } from "../challenges";
import { addDevice } from "../enrolment";
import type { Challenge, DecisionClaim, NewDevice, Signature } from "../shapes";

const text = (bytes: Uint8Array) => Buffer.from(bytes).toString("base64url");
const digest = (data: string | Buffer) => createHash("sha256").update(data).digest();

export interface TestKey {
  register(challenge: Challenge): NewDevice;
  sign(challenge: Challenge, device: string): Signature;
}

/** Does what a browser does with WebCrypto. */
export function browserKey(): TestKey {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const answer = ({ challenge, statement }: Challenge) => ({
    kind: "browser" as const,
    challenge,
    value: text(sign("sha256", Buffer.from(statement), { key: privateKey, dsaEncoding: "ieee-p1363" })),
  });
  const spki = text(publicKey.export({ type: "spki", format: "der" }));
  return {
    register: (challenge) => ({ ...answer(challenge), name: "Test browser", publicKey: spki }),
    sign: (challenge, device) => ({ ...answer(challenge), device }),
  };
}

/** A WebAuthn authenticator in software. Change `options` to have it misbehave. */
export function passkey(options: { origin: string; verified?: boolean; certificate?: Buffer }): TestKey {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const id = randomBytes(16);
  const credential = {
    id: text(id),
    rawId: text(id),
    type: "public-key" as const,
    clientExtensionResults: {},
  };
  const clientData = (type: string, { hash }: Challenge) =>
    Buffer.from(JSON.stringify({ type, challenge: hash, origin: options.origin }));
  const authenticatorData = ({ rpId }: Challenge, flags: number) =>
    Buffer.from([...digest(rpId), flags | (options.verified === false ? 0x01 : 0x05), 0, 0, 0, 0]);
  const encode = (...entries: [string | number, unknown][]) => isoCBOR.encode(new Map(entries) as never);

  return {
    register(issued) {
      const [x, y] = (["x", "y"] as const).map((axis) =>
        Buffer.from(publicKey.export({ format: "jwk" })[axis]!, "base64url"),
      );
      const cose = encode([1, 2], [3, -7], [-1, 1], [-2, x], [-3, y]);
      const attested = [Buffer.alloc(16), Buffer.from([0, id.length]), id, cose];
      const data = Buffer.concat([authenticatorData(issued, 0x40), ...attested]);
      const [format, statement] = options.certificate
        ? ["apple", new Map([["x5c", [options.certificate]]])]
        : ["none", new Map()];
      const response = {
        clientDataJSON: text(clientData("webauthn.create", issued)),
        attestationObject: text(encode(["fmt", format], ["attStmt", statement], ["authData", data])),
      };
      const { challenge } = issued;
      return { kind: "passkey", name: "Test passkey", challenge, attestation: { ...credential, response } };
    },
    sign(issued) {
      const [data, client] = [authenticatorData(issued, 0), clientData("webauthn.get", issued)];
      const response = {
        clientDataJSON: text(client),
        authenticatorData: text(data),
        signature: text(sign("sha256", Buffer.concat([data, digest(client)]), privateKey)),
      };
      return { kind: "passkey", challenge: issued.challenge, assertion: { ...credential, response } };
    },
  };
}

/** Gives a person an active device, and returns the function that signs a decision with it. */
export async function giveDevice(core: Core, user: string, kind: "browser" | "passkey" = "browser") {
  const key = kind === "browser" ? browserKey() : passkey({ origin: core.settings.server.publicUrl });
  const caller = {
    account: (await findAccount(core.db, user))!,
    actor: { user, source: "console" },
    token: await startLogin(core, { kind: "browser", user }),
  };
  const { id } = await addDevice(
    core,
    caller,
    key.register(await issueChallenge(core, user, { act: "add" })),
  );
  await core.db.device.update({ where: { id }, data: { admittedAt: new Date() } });
  return async ({ ref, digest, verdict }: DecisionClaim) =>
    key.sign(await issueChallenge(core, user, { act: "decide", ref, digest, verdict }), id);
}
