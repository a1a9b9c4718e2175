import { Command } from "commander";
import packageJson from "@/package.json";
import { addApprovalCommand } from "./approval";
import { addInstallCommands } from "./install";
import { addMachineCommands } from "./machine";
import { addMcpCommand } from "./mcp";
import { addRunCommand } from "./run";
import { addServerCommands, type LoadServer } from "./server";

export function strazaProgram(loadServer: LoadServer): Command {
  const program = new Command("straza")
    .description("Run a Countersign server, or govern the agents on this machine.")
    .version(packageJson.version);
  addServerCommands(program, loadServer);
  addMachineCommands(program);
  addInstallCommands(program);
  addMcpCommand(program);
  addRunCommand(program);
  addApprovalCommand(program);
  return program;
}
