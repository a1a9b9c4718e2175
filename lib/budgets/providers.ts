import { z } from "zod";
import { modelAnswers } from "@/lib/answers/models";
import { Refusal } from "@/lib/base/errors";
import type { Core } from "@/lib/core/core";
import type { ModelProvider } from "@/lib/documents/kinds/model-provider";
import { destinationOf } from "@/lib/secrets/destination";
import { readSecret } from "@/lib/secrets/read";
import { scrubber } from "@/lib/secrets/scrub";
import type { Agent } from "@/lib/sessions/standing";
import type { Api } from "./model-request";
import { loadPriceList, type PriceList } from "./prices";

/** A provider, ready to be called. */
export interface Upstream {
  name: string;
  api: Api;
  document: ModelProvider;
  prices: PriceList;
  key: string;
  hideKey(text: string): string;
}

const opened = new WeakMap<ModelProvider, Upstream>();

/** A provider that the agent may not use gets the same answer as one that does not exist. */
export async function openUpstream(core: Core, name: string, agent: Agent): Promise<Upstream> {
  const document = (await core.live.current()).config.documents.ModelProvider.get(name);
  if (!document || !mayUse(document, agent)) throw new Refusal("FORBIDDEN", modelAnswers.noProvider);
  const { spec } = document;
  const key = await readSecret(core, spec.secret, destinationOf(document));
  let upstream = opened.get(document);
  if (!upstream || upstream.key !== key) {
    const prices = await loadPriceList(spec);
    upstream = { name, api: spec.api, document, prices, key, hideKey: scrubber([key]).text };
    opened.set(document, upstream);
  }
  return upstream;
}

export function mayUse({ spec }: ModelProvider, { subject }: Agent): boolean {
  return spec.roles.some((role) => subject.roles.includes(role));
}

/** Anthropic's SDK takes a base URL without `/v1` and OpenAI's one with it. Either is written both ways. */
export function upstreamUrl({ spec }: ModelProvider, operation: string, query: string): URL {
  const url = new URL(spec.url);
  const base = url.pathname.replace(/\/+$/, "");
  const versioned = spec.api === "anthropic" ? base.endsWith("/v1") : base !== "";
  url.pathname = `${base}${versioned ? "" : "/v1"}/${operation}`;
  url.search = query;
  return url;
}

export const providerSummary = z.object({
  name: z.string(),
  api: z.string(),
  url: z.string(),
  roles: z.array(z.string()),
  baseUrl: z.string().describe("What to give an SDK."),
});

export async function listProviders(core: Core): Promise<z.output<typeof providerSummary>[]> {
  const { config } = await core.live.current();
  return [...config.documents.ModelProvider].map(
    ([
      name,
      {
        spec: { api, url, roles },
      },
    ]) => {
      const baseUrl = `${core.settings.server.publicUrl}/llm/${name}${api === "openai" ? "/v1" : ""}`;
      return { name, api, url, roles, baseUrl };
    },
  );
}
