import { serverInstructions } from "@/lib/answers/gateway";
import { isObject, type JsonObject } from "@/lib/base/json";
import { offersTasks } from "../calls/tasks";
import { accessAt } from "../catalog/visible";
import type { Parts, Viewpoint } from "../parts";
import { GATEWAY_INFO } from "../translate";
import type { Greeting } from "../upstream/handshake";

/** The gateway makes the list itself. A server that cannot cancel says so when it is asked to. */
const TASKS = { list: {}, cancel: {}, requests: { tools: { call: {} } } };

/** What an endpoint says of itself: at `/mcp/<app>`, what that server does, as far as it is relayed. */
export function greetingAt(parts: Parts, at: Viewpoint, stateless: boolean): Greeting {
  const greetings = [...accessAt(at)].map(([app, grant]) => ({
    app,
    grant,
    ...parts.catalogs.of(app).greeting,
  }));
  const offered = (kind: "prompts" | "resources"): JsonObject[] =>
    greetings.flatMap(({ grant, capabilities }) => {
      const capability = capabilities?.[kind];
      return grant[kind] && isObject(capability) ? [capability] : [];
    });
  const anyHas = (name: string): object | undefined =>
    greetings.some(({ capabilities }) => capabilities?.[name]) ? {} : undefined;
  const subscribe = offered("resources").some((resources) => resources.subscribe) || undefined;
  const capabilities = {
    tools: { listChanged: true },
    prompts: offered("prompts").length > 0 ? { listChanged: true } : undefined,
    resources: offered("resources").length > 0 ? { subscribe, listChanged: true } : undefined,
    completions: anyHas("completions"),
    logging: anyHas("logging"),
  };
  const hasTasks = !stateless && offersTasks(parts, at);
  if (at.app === undefined) {
    const sections = greetings.flatMap(({ app, instructions }) =>
      instructions ? serverInstructions(app, instructions) : [],
    );
    return {
      info: GATEWAY_INFO,
      capabilities: { ...capabilities, tasks: hasTasks ? TASKS : undefined },
      instructions: sections.join("\n\n") || undefined,
    };
  }
  const [own] = greetings;
  const tasks = hasTasks ? own?.capabilities?.tasks : undefined;
  return {
    info: own?.info ?? GATEWAY_INFO,
    capabilities: { ...capabilities, tasks },
    instructions: own?.instructions,
  };
}
