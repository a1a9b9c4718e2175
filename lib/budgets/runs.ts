import { z } from "zod";
import { randomSecret, sha256 } from "@/lib/base/digest";
import { Refusal } from "@/lib/base/errors";
import { changeIdentity } from "@/lib/core/change";
import type { Core } from "@/lib/core/core";
import { dollars, ON_EXCEED } from "@/lib/documents/kinds/budget";
import type { ModelProvider } from "@/lib/documents/kinds/model-provider";
import { DAY_SECONDS } from "@/lib/policy/duration";
import type { Agent } from "@/lib/sessions/standing";
import { toNanos } from "./amounts";
import { KEY_PREFIX } from "./callers";
import type { Api } from "./model-request";
import { mayUse } from "./providers";
import { withdrawRaises } from "./raises";
import { Wait } from "./wait";

const LAST_CHARGE_MS = 2000;

/** `straza run` renews its key while it lives, so a key outlasts a killed one by a day at most. */
const keyExpiry = (): Date => new Date(Date.now() + DAY_SECONDS * 1000);

export const newRun = z.object({
  program: z.string().regex(/^\P{Cc}{1,100}$/u, "give the program's name, in up to 100 characters"),
  usd: dollars.optional(),
  onExceed: z.enum(ON_EXCEED).default("block"),
  providers: z.array(z.string()).default([]).describe("Which to use, where several speak one API."),
});

export const startedRun = z.object({
  session: z.string(),
  key: z.string().describe("Works for model calls only, until the run ends."),
  providers: z.object({ anthropic: z.string().optional(), openai: z.string().optional() }),
});

/** One provider for each API. */
function chooseProviders(usable: ModelProvider[], named: string[]): Partial<Record<Api, string>> {
  const names = usable.map(({ metadata }) => metadata.name);
  const unknown = named.find((name) => !names.includes(name));
  if (usable.length === 0 || unknown !== undefined) {
    const which = unknown === undefined ? "any model provider" : `a model provider named "${unknown}"`;
    throw new Refusal(
      "FORBIDDEN",
      `No role of yours may use ${which}. Ask an admin for a ModelProvider that names one.`,
    );
  }
  const choose = (api: Api): string | undefined => {
    const speaking = usable.filter(({ spec }) => spec.api === api).map(({ metadata }) => metadata.name);
    const picked = speaking.filter((name) => named.includes(name));
    const choices = picked.length > 0 ? picked : speaking;
    if (choices.length < 2) return choices[0];
    throw new Refusal(
      "BAD_REQUEST",
      `${choices.join(" and ")} speak the same API. Choose one with --provider.`,
    );
  };
  return { anthropic: choose("anthropic"), openai: choose("openai") };
}

/** A session becomes a run once, so nothing that the agent holds can replace the run's limit. */
export async function startRun(
  core: Core,
  agent: Agent,
  { program, usd, onExceed, providers: named }: z.output<typeof newRun>,
): Promise<z.output<typeof startedRun>> {
  const { config } = await core.live.current();
  const usable = [...config.documents.ModelProvider.values()].filter((provider) => mayUse(provider, agent));
  const providers = chooseProviders(usable, named);
  const { session } = agent;
  const user = agent.account.name;
  const key = KEY_PREFIX + randomSecret();

  await changeIdentity(core, async (tx, note) => {
    if (await tx.modelRun.findUnique({ where: { session } })) {
      throw new Refusal(
        "CONFLICT",
        "This session is already a run, and its limit stands. Check in for a new one.",
      );
    }
    const limitNanos = usd === undefined ? null : toNanos(usd);
    await tx.modelRun.create({
      data: {
        session,
        user,
        program,
        limitNanos,
        onExceed,
        tokenDigest: sha256(key),
        expiresAt: keyExpiry(),
      },
    });
    note({ kind: "run.started", user, session, source: "run", details: { program, usd, onExceed } });
  });
  core.bus.publish("budget");
  return { session, key, providers };
}

export async function renewRun(core: Core, { session }: Agent): Promise<void> {
  await core.db.modelRun.updateMany({ where: { session, endedAt: null }, data: { expiresAt: keyExpiry() } });
}

export async function endRun(core: Core, { session, account }: Agent): Promise<void> {
  await withdrawRaises(core, session, { user: account.name, source: "run" });
  await changeIdentity(core, async (tx, note) => {
    const ended = await tx.modelRun.updateMany({
      where: { session, endedAt: null },
      data: { endedAt: new Date() },
    });
    if (ended.count > 0) note({ kind: "run.ended", user: account.name, session, source: "run" });
  });
  core.bus.publish("budget");
  // The run's last calls are charged a moment after they end, perhaps by another replica.
  const wait = new Wait(core, "budget", LAST_CHARGE_MS);
  try {
    while ((await core.db.modelReservation.count({ where: { session } })) > 0 && (await wait.next()));
  } finally {
    wait.close();
  }
}
