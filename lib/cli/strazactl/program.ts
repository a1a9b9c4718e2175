import { Command, Option } from "commander";
import packageJson from "@/package.json";
import { addApprovalCommands } from "./approvals";
import { addAppCommands } from "./apps";
import { addAuditCommands } from "./audit";
import { addBudgetCommands } from "./budgets";
import { CONFIRM_METHODS } from "./connect";
import { addDeviceCommands } from "./devices";
import { addDocumentCommands } from "./documents";
import { addDraftCommands } from "./drafts";
import { addFlowCommands } from "./flows";
import { addKeyCommands } from "./keys";
import { addLoginCommands } from "./login";
import { addPolicyCommands } from "./policy";
import { addReplayCommand } from "./replay";
import { addSecretCommands } from "./secrets";
import { addSessionCommands } from "./sessions";
import { addTokenCommands } from "./tokens";
import { addUserCommands } from "./users";

export function strazactlProgram(): Command {
  const program = new Command("strazactl")
    .description("Administer a Countersign server.")
    .version(packageJson.version)
    .addOption(
      new Option("--confirm <how>", "on an enrolled machine, how to prove that you are present").choices(
        CONFIRM_METHODS,
      ),
    );
  addLoginCommands(program);
  addDocumentCommands(program);
  addDraftCommands(program);
  const policy = program.command("policy").description("check, test, simulate and replay policy");
  addPolicyCommands(policy);
  addReplayCommand(policy);
  addUserCommands(program);
  addTokenCommands(program);
  addApprovalCommands(program);
  addDeviceCommands(program);
  addSessionCommands(program);
  addAppCommands(program);
  addSecretCommands(program);
  addBudgetCommands(program);
  addFlowCommands(program);
  addAuditCommands(program);
  addKeyCommands(program);
  return program;
}
