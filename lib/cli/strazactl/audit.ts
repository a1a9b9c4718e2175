import { once } from "node:events";
import type { Command } from "commander";
import type { SignedCheckpoint } from "@/lib/audit/checkpoint";
import type { Verdict } from "@/lib/audit/verifier";
import { Refusal } from "@/lib/base/errors";
import { linesOf } from "@/lib/base/lines";
import { download } from "../api-client";
import { readInput } from "../input";
import { escapeControls, type JsonOption, print, printJson } from "../output";
import { addTailCommand } from "./audit-tail";
import { connect, readCredential } from "./connect";

interface VerifyOptions extends JsonOption {
  file?: string;
  key?: string;
  checkpoint?: string;
}

async function readHeld(file: string): Promise<SignedCheckpoint> {
  const { signedCheckpointSchema } = await import("@/lib/audit/checkpoint");
  const text = await readInput(file);
  try {
    return signedCheckpointSchema.parse(JSON.parse(text));
  } catch {
    throw new Refusal(
      "BAD_REQUEST",
      `${file} is not a checkpoint. Save one with: strazactl audit checkpoint`,
    );
  }
}

async function verdictFor({ file, key, ...options }: VerifyOptions, command: Command): Promise<Verdict> {
  const checkpoint = options.checkpoint ? await readHeld(options.checkpoint) : undefined;
  if (file || key) {
    if (!file || !key || !/^[\w-]{43}$/.test(key)) {
      throw new Refusal(
        "BAD_REQUEST",
        "Give --file with --key, and as the key the output of: strazactl keys show audit",
      );
    }
    // Loaded here, so that other commands do not pay for its schemas.
    const { verifyExport } = await import("@/lib/audit/export-format");
    const { open } = await import("node:fs/promises");
    return verifyExport(linesOf((await open(file)).createReadStream()), key, checkpoint);
  }
  for await (const step of await (await connect(command)).chain.verify({ checkpoint })) {
    if (typeof step === "object") return step;
  }
  throw new Refusal(
    "SERVICE_UNAVAILABLE",
    "The server stopped before it had finished. Run the command again.",
  );
}

async function verify(options: VerifyOptions, command: Command): Promise<void> {
  const verdict = await verdictFor(options, command);
  const { ok, records, chains, erased, checkpointAt, breaks } = verdict;
  const extent = `records: ${records}, chains: ${chains}, erased: ${erased}, signed: ${checkpointAt}`;
  if (options.json) printJson(verdict);
  else if (ok) print(`The audit is intact (${extent}).`);
  if (ok) return;
  const advice = "Keep a copy of the database, and compare it with a backup or with your sink's records.";
  throw new Refusal("CONFLICT", [`The audit is broken (${extent}).`, ...breaks, advice].join("\n"));
}

export function addAuditCommands(program: Command): void {
  const audit = program.command("audit").description("the record of every decision and change");
  addTailCommand(audit);

  audit
    .command("export")
    .description("print every record as a line of JSON, in a form that verifies offline")
    .option("--json", "the default")
    .action(async () => {
      const { server, token } = await readCredential();
      for await (const lines of download(server, token, "/audit-chain/export")) {
        if (!process.stdout.write(escapeControls(lines))) await once(process.stdout, "drain");
      }
    });

  audit
    .command("verify")
    .description("check that no record was edited, moved or removed; exits 1 on any break")
    .option("--file <export>", "verify an export, with no server")
    .option("--key <key>", "the audit's public key, for --file")
    .option("--checkpoint <file>", "a checkpoint that you kept, which the audit must still reach")
    .option("--json", "print JSON")
    .action(verify);

  audit
    .command("checkpoint")
    .description("print a signed statement of where the audit stands, to keep elsewhere")
    .action(async (_options, command: Command) =>
      printJson(await (await connect(command)).chain.checkpoint(), 0),
    );

  audit
    .command("erase <id>")
    .description("erase a record's details for good, as when they hold a secret")
    .requiredOption("--reason <text>", "why, for the record of the erasure")
    .action(async (id: string, { reason }: { reason: string }, command: Command) => {
      await (await connect(command)).chain.erase({ id, reason });
      print(`Erased the details of ${id}.`);
    });
}
