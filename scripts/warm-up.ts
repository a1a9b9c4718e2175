import { execFileSync } from "node:child_process";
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
import { signText } from "@/lib/protocol/signed";
import { SNAPSHOT_FORMAT } from "@/lib/protocol/snapshot";

const COMMAND = `cd src && for f in *.ts; do git log -1 "$f" | tail -n 5 > "\${f}.txt"; done; npm test 2>&1`;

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
    format: SNAPSHOT_FORMAT,
    policy: compilePolicy(sets, { localDefault }),
    access: [],
  };
  await writePrivate(join(directory, "snapshot"), signText("snapshot", JSON.stringify(contents), privateKey));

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
    execFileSync(process.execPath, [packagePath("dist", bin), ...args], {
      env: env as never,
      input,
      cwd: home,
    });
  };
  await pretendEnrolment(home);
  // So that the hook starts no uploader.
  writeFileSync(join(home, "helper-started"), "");
  const payload = {
    session_id: "build",
    cwd: "/project",
    hook_event_name: "PreToolUse",
    tool_name: "Bash",
    tool_input: { command: COMMAND },
  };
  run("straza.cjs", ["hook", "--harness", "claude-code"], JSON.stringify(payload));
  run("straza.cjs", ["--version"]);
  run("strazactl.cjs", ["policy", "validate", packagePath("examples/quickstart/policy.yaml")]);
  rmSync(home, { recursive: true });
}
