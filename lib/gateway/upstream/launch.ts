import { Refusal } from "@/lib/base/errors";
import type { Core } from "@/lib/core/core";
import { type App, fillReferences, referencesIn } from "@/lib/documents/kinds/app";
import { destinationOf } from "@/lib/secrets/destination";
import { readSecret, readUserSecret } from "@/lib/secrets/read";
import type { Endpoint } from "./http";
import type { Program } from "./stdio";

/** How to reach an App, with its secrets filled in. */
export interface Launch {
  target: Program | Endpoint;
  shared: boolean;
  roots: boolean;
  secrets: string[];
}

/** Stands in for a user's secret while tools are only being listed, which most servers do for anyone. */
const NO_SECRET = "countersign-placeholder";

const mapValues = (record: Record<string, string>, map: (value: string) => string): Record<string, string> =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value)]));

export async function launchOf(core: Core, app: App, user: string | undefined): Promise<Launch> {
  const { command, args, env, cwd, url = "", headers, shared, roots } = app.spec;
  const values = new Map<string, string>();
  for (const { kind, name } of referencesIn(app.spec)) {
    const value =
      kind === "secret"
        ? await readSecret(core, name, destinationOf(app))
        : user && (await readUserSecret(core, user, app, name));
    values.set(`${kind}:${name}`, value ?? NO_SECRET);
  }
  const fill = (text: string, encode = (value: string): string => value): string =>
    fillReferences(text, ({ kind, name }) => encode(values.get(`${kind}:${name}`) ?? ""));
  const fillHeader = ([name, value]: [string, string]): [string, string] => {
    const filled = fill(value);
    if (/^[\t -~]*$/.test(filled)) return [name.toLowerCase(), filled];
    throw new Refusal("CONFLICT", `its header ${name} has a line break or a character outside ASCII`);
  };

  const target = command
    ? { command, args: args.map((arg) => fill(arg)), env: mapValues(env, fill), cwd }
    : {
        url: fill(url, encodeURIComponent),
        headers: Object.fromEntries(Object.entries(headers).map(fillHeader)),
      };
  return { target, shared, roots, secrets: [...values.values()] };
}
