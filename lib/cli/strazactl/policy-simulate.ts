import { homedir } from "node:os";
import { basename, resolve } from "node:path";
import type { Command } from "commander";
import type { z } from "zod";
import { Refusal } from "@/lib/base/errors";
import { parseJson } from "@/lib/base/json";
import { parseDocuments } from "@/lib/documents/parse";
import { type Profile, policySetsIn, policyUnder } from "@/lib/documents/table";
import { type Explanation, explain, type FiredRule, type Step } from "@/lib/policy/explain";
import { localDisk } from "@/lib/policy/local-disk";
import type { eventSchema } from "@/lib/policy/schemas";
import type { Decision, Gate, PolicyEvent, Subject, Tool } from "@/lib/policy/types";
import { cellText, type JsonOption, print, printJson } from "../output";
import { connect } from "./connect";
import { readContent } from "./document-files";

type Options = JsonOption &
  Partial<Omit<Subject, "roles">> &
  Pick<PolicyEvent, "tool" | "command" | "url" | "app" | "toolName" | "granted" | "workspace"> & {
    file?: string[];
    profile?: Profile;
    role?: string[];
    path?: string[];
    args?: string;
  };

type Call = Omit<z.output<typeof eventSchema>, "args">;

function toolOf({ tool, command, app, toolName, url, path }: Options, words: readonly string[]): Tool {
  if (tool) return tool;
  if (command !== undefined || words.length > 0) return "shell.exec";
  if (toolName) return app ? "mcp.call" : "other";
  if (url) return "net.fetch";
  if (path)
    throw new Refusal(
      "BAD_REQUEST",
      "Say what is done to the path, with --tool file.read, file.write or file.edit.",
    );
  throw new Refusal(
    "BAD_REQUEST",
    "Describe a call: a quoted shell line, --app with --tool-name, --url, or --tool with --path.",
  );
}

function eventOf(words: string[], options: Options): Call {
  const { url, app, toolName, granted, workspace = "." } = options;
  return {
    kind: "tool.pre",
    tool: toolOf(options, words),
    ...(words.length > 1 ? { argv: words } : { command: words[0] ?? options.command }),
    paths: options.path,
    url,
    app,
    toolName,
    granted,
    workspace: resolve(workspace),
    home: homedir(),
    stateDirectory: process.env.STRAZA_HOME,
  };
}

function firedLine({ setName, ruleId, outcome, grants, observed }: FiredRule): string {
  const gateOnly = outcome !== "deny" && !grants ? " (a broad match: it gates, and grants nothing)" : "";
  return `  ${outcome} by ${setName}/${ruleId}${observed ? " (only observed)" : gateOnly}`;
}

function stepLines({ tool, text, fired, byDefault }: Step): string[] {
  const fallback = byDefault ? ["  no rule allows it, so the default applies"] : [];
  return [`${tool ?? "event"}: ${cellText(text)}`, ...fired.map(firedLine), ...fallback];
}

function gateLine({ mode, roles, approvers, sponsor, quorum, windowSeconds, setName, ruleId }: Gate): string {
  const pool =
    [...roles, ...approvers, ...(sponsor ? ["the sponsor"] : [])].join(", ") ||
    "the sponsor, or else the requester";
  const who =
    mode === "confirm"
      ? "the requester's confirmation"
      : `${quorum} approval${quorum > 1 ? "s" : ""} from ${pool}`;
  return `Needs ${who}, within ${windowSeconds}s (${setName}/${ruleId}).`;
}

function decisionLines(decision: Decision): string[] {
  if (decision.effect === "deny") return ["Decision: deny", `The agent reads: ${decision.reason}`];
  return [
    `Decision: allow${decision.gates.length > 0 ? ", once approved" : ""}`,
    ...decision.gates.map(gateLine),
    ...(decision.serverCheck ? ["The server is asked before it runs."] : []),
    ...(decision.classify ? ["The classifier passed it."] : []),
  ];
}

async function explainCall(event: Call, options: Options, command: Command): Promise<Explanation> {
  const {
    file,
    profile = "standalone",
    role: roles,
    userType,
    agencyMode,
    swarmId,
    attestation,
    harness,
  } = options;
  const subject = { roles, userType, agencyMode, swarmId, attestation, harness };
  if (file) {
    const policy = policyUnder(profile, policySetsIn(parseDocuments((await readContent({ file })).text)));
    const args = options.args === undefined ? undefined : parseJson(options.args);
    return explain(
      policy,
      { ...subject, user: options.user ?? basename(homedir()), roles: roles ?? [] },
      { ...event, args },
      localDisk,
    );
  }
  if (options.profile || options.granted) {
    throw new Refusal(
      "BAD_REQUEST",
      "The server knows its own profile and access rows. Leave out --profile and --granted, or add --file.",
    );
  }
  const api = await connect(command);
  const user = options.user ?? (await api.auth.me()).name;
  return (await api.policy.simulate({ subject: { ...subject, user }, event, args: options.args })).live;
}

export async function simulate(words: string[], options: Options, command: Command): Promise<void> {
  const explanation = await explainCall(eventOf(words, options), options, command);
  if (options.json) return printJson(explanation);
  const { steps, decision, why } = explanation;
  print([...steps.flatMap(stepLines), "", ...decisionLines(decision), `Why: ${why}`].join("\n").trim());
}
