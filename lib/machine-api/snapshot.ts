import { sha256 } from "@/lib/base/digest";
import type { Config } from "@/lib/live/config";
import type { AnswerOf } from "@/lib/protocol/machine-api";
import { SNAPSHOT_FORMAT, type Snapshot, writeSnapshot } from "@/lib/protocol/snapshot";

const signedSnapshots = new WeakMap<Config, AnswerOf<"snapshot">>();

function sign({ epoch, version, bundle, documents, signingKey }: Config): AnswerOf<"snapshot"> {
  const access = [...documents.Role].flatMap(([role, { spec }]) =>
    spec.access.map(({ app, tools }) => ({ role, app, tools })),
  );
  const contents = { format: SNAPSHOT_FORMAT, epoch, version, policy: bundle, access };
  const snapshot: Snapshot = { id: sha256(JSON.stringify(contents)).slice(0, 12), ...contents };
  return {
    signed: writeSnapshot(snapshot, signingKey.privateKey),
    endorsements: signingKey.endorsements,
  };
}

export function signedSnapshot(config: Config): AnswerOf<"snapshot"> {
  const signed = signedSnapshots.get(config) ?? sign(config);
  signedSnapshots.set(config, signed);
  return signed;
}
