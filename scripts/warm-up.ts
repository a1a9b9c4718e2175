import { spawnSync } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { newId } from "@/lib/base/id";
import { packagePath } from "@/lib/base/package-root";
import { parseDocuments } from "@/lib/documents/parse";
import { policySetsIn } from "@/lib/documents/table";
import { writePrivate } from "@/lib/machine/files";
import { saveEnrolment } from "@/lib/machine/machine";
import { sessionKey, writeSession } from "@/lib/machine/session/state";
import { compilePolicy } from "@/lib/policy/compile";
import { starterPolicy } from "@/lib/policy/starter";
import { writeSessionToken } from "@/lib/protocol/session-token";
import { SNAPSHOT_FORMAT, writeSnapshot } from "@/lib/protocol/snapshot";

/** Every hook pays to load the bytecode of these, so they are the commonest calls and no more. */
const CALLS = [
  { tool_name: "Bash", tool_input: { command: `cd src && git log --oneline -5 "a b.ts" 2>&1 | head -n 5` } },
  { tool_name: "Bash", tool_input: { command: "rm -rf ~" } },
  { tool_name: "Edit", tool_input: { file_path: "/project/a.ts" } },
];

/** A made-up machine with a session, whose hook needs no server. */
async function pretendEnrolment(directory: string): Promise<void> {
  const { privateKey } = generateKeyPairSync("ed25519");
  const enrolment = {
    server: "http://localhost",
    credential: "none",
    key: privateKey.export({ format: "jwk" }).x,
  };
  await saveEnrolment(directory, enrolment);

  const [snapshot, localDefault] = [{ epoch: 1, version: 1 }, "allow" as const];
  const sets = policySetsIn(parseDocuments(starterPolicy({ dataDirectory: directory })));
  const contents = {
    ...snapshot,
    id: "build",
    format: SNAPSHOT_FORMAT,
    policy: compilePolicy(sets, { localDefault }),
    access: [],
  };
  await writePrivate(join(directory, "snapshot"), writeSnapshot(contents, privateKey));

  const [id, issuedAt] = [newId(), Date.now()];
  const claims = {
    session: id,
    subject: { user: "build", roles: [] },
    issuedAt,
    expiresAt: 2 * issuedAt,
    graceSeconds: 0,
  };
  const token = writeSessionToken({ ...claims, snapshot, localDefault, privacy: "masked" }, privateKey);
  const machine = { ...enrolment, directory, enrolled: true };
  await writeSession({ machine, key: sessionKey("claude-code", "build") }, { id, token });
}

/** Runs each short command once, in a throw-away HOME, and has it save the bytecode that it came to need. */
export async function saveBytecode(): Promise<void> {
  const home = mkdtempSync(join(tmpdir(), "countersign-build-"));
  const run = (bin: string, args: string[], input?: string): void => {
    const env = { HOME: home, STRAZA_HOME: home, STRAZA_DAEMON: "off", STRAZA_SAVE_BYTECODE: "1" };
    spawnSync(process.execPath, [packagePath("dist", bin), ...args], {
      env: env as never,
      input,
      cwd: home,
    });
  };
  await pretendEnrolment(home);
  // So that the hook starts no uploader.
  writeFileSync(join(home, "helper-started"), "");
  for (const call of CALLS) {
    const payload = { session_id: "build", cwd: "/project", hook_event_name: "PreToolUse", ...call };
    run("straza.cjs", ["hook", "--harness", "claude-code"], JSON.stringify(payload));
  }
  run("straza.cjs", ["--version"]);
  run("strazactl.cjs", ["policy", "validate", packagePath("examples/quickstart/policy.yaml")]);
  rmSync(home, { recursive: true });
}
