import { Argument, type Command } from "commander";
import type { KeyPurpose } from "@/lib/keys/signing-keys";
import { print } from "../output";
import { connect } from "./connect";

export function addKeyCommands(program: Command): void {
  const keys = program.command("keys").description("the keys that sign policy and the audit");
  const purpose = (): Argument =>
    new Argument("<purpose>", "what the key signs").choices(["policy", "audit"]);

  keys
    .command("show")
    .description("print the public key alone")
    .addArgument(purpose())
    .action(async (purpose: KeyPurpose, _options, command: Command) => {
      print((await (await connect(command)).keys.get({ purpose })).publicKey);
    });

  keys
    .command("rotate")
    .description("sign with a new key, which the old one endorses, and print its public key")
    .addArgument(purpose())
    .action(async (purpose: KeyPurpose, _options, command: Command) => {
      print((await (await connect(command)).keys.rotate({ purpose })).publicKey);
    });
}
