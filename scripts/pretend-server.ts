import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { newId } from "@/lib/base/id";
import { parseDocuments } from "@/lib/documents/parse";
import { policySetsIn } from "@/lib/documents/table";
import { compilePolicy } from "@/lib/policy/compile";
import { starterPolicy } from "@/lib/policy/starter";
import type { AnswerOf } from "@/lib/protocol/machine-api";
import { writeSessionToken } from "@/lib/protocol/session-token";
import { SNAPSHOT_FORMAT, writeSnapshot } from "@/lib/protocol/snapshot";

export interface PretendServer {
  url: string;
  key: string;
  close(): void;
}

/** Just enough of a server for the build to run each short command against, with the starter policy. */
export async function pretendServer(dataDirectory: string): Promise<PretendServer> {
  const { privateKey } = generateKeyPairSync("ed25519");
  const key = privateKey.export({ format: "jwk" }).x ?? "";
  const [snapshot, localDefault] = [{ epoch: 1, version: 1 }, "allow" as const];
  const policy = compilePolicy(policySetsIn(parseDocuments(starterPolicy({ dataDirectory }))), {
    localDefault,
  });
  const contents = { ...snapshot, id: "build", format: SNAPSHOT_FORMAT, policy, access: [] };
  const claims = {
    session: newId(),
    subject: { user: "build", roles: [] },
    workspace: "/project",
    issuedAt: Date.now(),
    expiresAt: 2 * Date.now(),
    graceSeconds: 0,
  };
  const token = writeSessionToken({ ...claims, snapshot, localDefault, privacy: "masked" }, privateKey);
  const answers: Record<string, object> = {
    "/api/agent/check-in": { token, key, endorsements: [], packs: [] } satisfies AnswerOf<"check-in">,
    "/api/agent/snapshot": {
      signed: writeSnapshot(contents, privateKey),
      endorsements: [],
    } satisfies AnswerOf<"snapshot">,
    "/api/agent/upload": { missing: 0 } satisfies AnswerOf<"upload">,
    "/api/rpc/approvals/list": { json: { items: [] } },
  };

  const server = createServer(({ url = "" }, response) => response.end(`${JSON.stringify(answers[url])}\n`));
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    key,
    close: () => server.close(),
  };
}
