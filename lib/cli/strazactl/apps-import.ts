import type { Command } from "commander";
import { Document, parseDocument, stringify } from "yaml";
import type { ApiClient } from "@/lib/api/router";
import { Refusal } from "@/lib/base/errors";
import { API_VERSION } from "@/lib/documents/kinds/envelope";
import { NEEDS_OAUTH, type PlannedApp, planServer } from "@/lib/gateway/import/plan";
import { readServersFile } from "@/lib/gateway/import/servers-file";
import { readInput } from "../input";
import { cellText, print } from "../output";
import { connect } from "./connect";
import { printReview, publishOrLeave } from "./publishing";

interface ImportOptions {
  role?: string;
  yes?: boolean;
  dryRun?: boolean;
}

/** The Apps to publish. Each other server is named, with the reason. An import replaces nothing. */
async function choose(api: ApiClient, file: string, dryRun = false): Promise<PlannedApp[]> {
  const entries = readServersFile(file, await readInput(file));
  const published = new Set((await api.apps.list()).map(({ name }) => name));
  const secrets = await api.secrets.list();
  const chosen: PlannedApp[] = [];

  async function obstacle({ name, secrets: own, openUrl }: PlannedApp): Promise<string | undefined> {
    if (published.has(name)) return `an App named ${name} is published already`;
    if (chosen.some((app) => app.name === name)) return `another server of this file becomes ${name}`;
    const taken =
      secrets.find((secret) => own.has(secret.name) && secret.belongsTo !== `App/${name}`)?.name ??
      chosen.flatMap((app) => [...app.secrets.keys()]).find((secret) => own.has(secret));
    if (taken) return `the secret name ${taken} is taken`;
    return openUrl && !dryRun && (await api.apps.asksForSignIn({ url: openUrl })) ? NEEDS_OAUTH : undefined;
  }

  for (const [server, entry] of entries) {
    const planned = planServer(server, entry, process.env);
    const why = planned.kind === "direct" ? planned.why : await obstacle(planned);
    if (why) print(cellText(`Left direct: ${server}, as ${why}.`));
    else if (planned.kind === "app") chosen.push(planned);
  }
  return chosen;
}

/** The role with a row for each App, and with its comments if it exists. */
async function roleWithAccess(api: ApiClient, name: string, apps: readonly PlannedApp[]): Promise<string> {
  const { text } = await api.documents.export({ kind: "Role", name });
  const role = text
    ? parseDocument(text)
    : new Document({ apiVersion: API_VERSION, kind: "Role", metadata: { name } });
  if (!role.hasIn(["spec", "access"])) role.setIn(["spec", "access"], role.createNode([]));
  for (const app of apps) {
    const row = { app: app.name, tools: app.tools, prompts: ["*"], resources: ["*"] };
    role.addIn(["spec", "access"], role.createNode(row, { flow: true }));
  }
  return role.toString();
}

export async function importApps(file: string, options: ImportOptions, command: Command): Promise<void> {
  const api = await connect(command);
  const apps = await choose(api, file, options.dryRun);
  if (apps.length === 0) return print("There is nothing to import.");
  const documents = apps.map(({ document }) => stringify(document));
  if (options.role) documents.push(await roleWithAccess(api, options.role, apps));
  const text = documents.join("---\n");
  if (options.dryRun) return print(`${text}\nThis was a dry run, so nothing was saved or contacted.`);

  const review = await api.drafts.check({ text });
  printReview(review);
  if (review.fault) throw new Refusal("BAD_REQUEST", `Nothing was imported. ${review.fault}`);
  for (const app of apps) {
    for (const [name, value] of app.secrets) {
      await api.secrets.set({ name, value, holder: `App/${app.name}` });
      print(`+ secret ${name}`);
    }
  }
  await publishOrLeave(
    api,
    await api.drafts.create({ text, note: "Imported from an mcpServers file" }),
    review,
    options.yes,
  );
  if (!options.role) print("No role reaches these Apps yet: add access rows to a Role.");
  print(`Once agents use the gateway, take ${cellText(apps.map(({ server }) => server))} out of ${file}.`);
}
