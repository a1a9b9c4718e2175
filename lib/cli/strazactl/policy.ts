import { type Command, Option } from "commander";
import { AGENCY_MODES, ATTESTATIONS, TOOLS, USER_TYPES } from "@/lib/policy/types";
import { printJson } from "../output";
import { collect } from "../run";

const profileOption = (description: string): Option =>
  new Option("--profile <name>", description).choices(["standalone", "enterprise"]);

// Each action loads its code when it runs, so that other commands do not pay for the parsers.
export function addPolicyCommands(policy: Command): void {
  policy
    .command("validate")
    .description("check files of documents, without a server")
    .argument("[files...]", "files or directories, or - for standard input")
    .option("-f, --file <files...>", "the same as naming them")
    .option("--strict", "fail on warnings too")
    .option("--json", "print the problems as JSON")
    .action(async (files, options) => (await import("./policy-check")).validate(files, options));

  policy
    .command("test")
    .description("run decision tables, and the tests of PolicySets, without a server")
    .argument("[files...]", "files or directories, or - for standard input")
    .option("-f, --file <files...>", "the same as naming them")
    .addOption(profileOption("for a PolicySet's own tests; a table names its own").default("standalone"))
    .option("-v, --verbose", "list the cases that pass too")
    .action(async (files, options) => (await import("./policy-check")).test(files, options));

  policy
    .command("simulate")
    .description("decide one call and explain why, against files or else the live policy")
    .argument("[command...]", "a shell line, or after -- the words of one command; it is never run")
    .option("-f, --file <file>", "a file or directory of documents; may be repeated", collect)
    .addOption(profileOption("the default for what no rule decides, with --file"))
    .option("--user <name>", "who acts; on the live policy their roles follow (default: you)")
    .option("--role <name>", "a role that they hold; may be repeated", collect)
    .addOption(new Option("--user-type <type>", "their type").choices(USER_TYPES))
    .addOption(new Option("--agency-mode <mode>", "how the session runs").choices(AGENCY_MODES))
    .addOption(new Option("--attestation <level>", "the session's attestation").choices(ATTESTATIONS))
    .option("--swarm-id <id>", "the session's swarm")
    .option("--harness <name/version>", "the session's harness")
    .addOption(new Option("--tool <tool>", "by default it follows from the other options").choices(TOOLS))
    .option("--command <line>", "the same as giving the line")
    .option("--path <path>", "a file of a file event; may be repeated", collect)
    .option("--url <url>", "the address of a fetch")
    .option("--app <name>", "the MCP server")
    .option("--tool-name <name>", "the MCP tool, or a harness tool classed as other")
    .option("--args <json>", "the tool's arguments")
    .option("--granted", "an access row reaches the MCP tool, with --file")
    .option("--workspace <directory>", "the project root (default: this directory)")
    .option("--json", "print the explanation as JSON")
    .action(async (words, options, command) =>
      (await import("./policy-simulate")).simulate(words, options, command),
    );

  policy
    .command("schema")
    .description("print the JSON Schema of every kind of document, for editors")
    .action(async () => printJson((await import("@/lib/documents/kinds")).documentJsonSchema()));
}
