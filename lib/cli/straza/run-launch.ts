import { parse } from "node:path";

/** What the server hands a run. */
export interface RunAccess {
  session: string;
  key: string;
  providers: { anthropic?: string; openai?: string };
}

export interface Launch {
  args: string[];
  env: NodeJS.ProcessEnv;
}

/** Each of these would take model calls past the proxy. */
const OTHER_ROUTES = [
  "ANTHROPIC_API_KEY",
  "ANTHROPIC_AUTH_TOKEN",
  "CLAUDE_CODE_OAUTH_TOKEN",
  "CLAUDE_CODE_USE_BEDROCK",
  "CLAUDE_CODE_USE_FOUNDRY",
  "CLAUDE_CODE_USE_VERTEX",
  "CODEX_API_KEY",
];

/** No provider can have this name, so an API that has none is refused, and does not go unmetered. */
const NO_PROVIDER = "-";

export const programName = (program: string): string => parse(program).name;

/** The arguments and environment that send a program's model calls through the proxy. */
export function launchFor(
  program: string,
  args: string[],
  server: string,
  { session, key, providers }: RunAccess,
  inherited: NodeJS.ProcessEnv,
): Launch {
  const name = programName(program);
  const openAiUrl = `${server}/llm/${providers.openai ?? NO_PROVIDER}/v1`;
  const env = { ...inherited };
  for (const variable of OTHER_ROUTES) delete env[variable];
  Object.assign(env, {
    STRAZA_RUN: session,
    ANTHROPIC_BASE_URL: `${server}/llm/${providers.anthropic ?? NO_PROVIDER}`,
    // Claude Code asks before it uses a new API key, and most libraries read nothing else.
    [name === "claude" ? "ANTHROPIC_AUTH_TOKEN" : "ANTHROPIC_API_KEY"]: key,
    OPENAI_BASE_URL: openAiUrl,
    OPENAI_API_BASE: openAiUrl,
    OPENAI_API_KEY: key,
  });
  if (name !== "codex") return { args, env };

  // Codex takes its provider from its configuration.
  const provider = `{name="Countersign",base_url=${JSON.stringify(openAiUrl)},wire_api="responses",env_key="OPENAI_API_KEY"}`;
  return {
    env,
    args: ["-c", 'model_provider="straza"', "-c", `model_providers.straza=${provider}`, ...args],
  };
}
