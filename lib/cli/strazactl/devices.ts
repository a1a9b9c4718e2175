import type { Command } from "commander";
import { type JsonOption, print, printList } from "../output";
import { connect } from "./connect";

export function addDeviceCommands(program: Command): void {
  const devices = program
    .command("devices")
    .description("the keys that sign decisions; they are added and admitted in a browser");

  devices
    .command("list")
    .description("list devices")
    .option("--user <name>", "only this person's")
    .option("--json", "print JSON")
    .action(async (options: JsonOption & { user?: string }, command: Command) => {
      printList(options, await (await connect(command)).devices.list({ user: options.user }), {
        ID: (device) => device.id,
        USER: (device) => device.user,
        NAME: (device) => device.name,
        KIND: (device) => device.kind,
        STATE: (device) => device.state,
        ADDED: (device) => device.createdAt,
        "LAST USED": (device) => device.lastUsedAt,
      });
    });

  devices
    .command("revoke <id>")
    .description("revoke a device; after a person's last, an admin must admit their next")
    .action(async (id: string, _options, command: Command) => {
      const { name, user } = await (await connect(command)).devices.revoke({ id });
      print(`Revoked "${name}" of ${user}.`);
    });
}
