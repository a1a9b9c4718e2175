import { parse, stringify } from "yaml";
import { z } from "zod";
import {
  badDraftArguments,
  DRAFT_ARGUMENTS,
  DRAFT_STATUS_DESCRIPTION,
  DRAFT_SUBMIT_DESCRIPTION,
  DRAFT_TOO_LARGE,
  draftNotSaved,
  nextStepOfDraft,
  noSuchDraft,
} from "@/lib/answers/drafts";
import { isRefusal, Refusal } from "@/lib/base/errors";
import { type JsonObject, stringifyJson } from "@/lib/base/json";
import { LIMITS } from "@/lib/base/limits";
import type { Core } from "@/lib/core/core";
import { DRAFT_ROLE } from "@/lib/documents/kinds/role";
import type { BuiltInTool } from "@/lib/sessions/built-in-tool";
import type { Agent } from "@/lib/sessions/standing";
import type { Writer } from "./authority";
import { keyOf } from "./keys";
import { getDraft } from "./read";
import { createDraft, reviseDraft, type Saved } from "./save";
import { noteSchema } from "./schemas";

const SOURCE = "gateway";

const submitInput = z.strictObject({
  documents: z
    .union([z.string(), z.array(z.union([z.string(), z.looseObject({})]))])
    .describe(DRAFT_ARGUMENTS.documents),
  note: noteSchema.optional().describe(DRAFT_ARGUMENTS.note),
  draft: z.string().optional().describe(DRAFT_ARGUMENTS.revised),
});
const statusInput = z.strictObject({ draft: z.string().describe(DRAFT_ARGUMENTS.draft) });

function argumentsOf<T>(schema: z.ZodType<T>, args: JsonObject): T {
  const parsed = schema.safeParse(args);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) => [...path, message].join(": "));
  throw new Refusal("BAD_REQUEST", badDraftArguments(faults.join("; ")));
}

/** A person has to read it, so one line of JSON is rewritten as block YAML. */
function toYaml(document: JsonObject): string {
  return stringify(parse(stringifyJson(document), { intAsBigInt: true }), { lineWidth: 0 });
}

function textOf(documents: z.output<typeof submitInput>["documents"]): string {
  return [documents]
    .flat()
    .map((document) => (typeof document === "string" ? document : toYaml(document as JsonObject)))
    .join("\n---\n");
}

function writerOf({ account, session }: Agent): Writer {
  const actor = { user: account.name, source: SOURCE, session };
  return { account, actor };
}

/** Any other draft answers as one that does not exist, even one that the agent's person wrote by hand. */
async function ownDraft(core: Core, { account }: Agent, id: string): Promise<Saved> {
  const where = { id, createdBy: account.name, revisions: { some: { number: 1, source: SOURCE } } };
  const draft = z.uuid().safeParse(id).success && (await core.db.draft.findFirst({ where }));
  if (draft) return draft;
  throw new Refusal("NOT_FOUND", noSuchDraft(id.slice(0, 100)));
}

/** It holds no document's text, so submitting under a live name does not reveal that document. */
async function statusOf(core: Core, agent: Agent, id: string): Promise<JsonObject> {
  const { state, revision, closedBy, review } = await getDraft(core, writerOf(agent), id);
  const url = `${core.settings.server.publicUrl}/console/drafts/${id}`;
  return {
    draft: id,
    state,
    revision,
    url,
    changes: review.changes.map(({ kind, name, action }) => ({ kind, name, action })),
    risks: review.risks.map(({ document, message }) => `${document}: ${message}`),
    conflicts: review.conflicts.map(keyOf),
    warnings: [...review.problems.map(({ message }) => message), ...review.warnings],
    ...(review.fault && { fault: review.fault }),
    ...(closedBy && { decided_by: closedBy }),
    next: nextStepOfDraft(state, url),
  };
}

async function submit(core: Core, agent: Agent, args: JsonObject): Promise<JsonObject> {
  const { documents, note, draft } = argumentsOf(submitInput, args);
  const submission = { text: textOf(documents), removals: [], bases: {}, note };
  if (Buffer.byteLength(submission.text) > LIMITS.documentBytes)
    throw new Refusal("PAYLOAD_TOO_LARGE", DRAFT_TOO_LARGE);
  const earlier = draft === undefined ? undefined : await ownDraft(core, agent, draft);
  const writer = writerOf(agent);
  const { id } = await (earlier
    ? reviseDraft(core, writer, earlier, submission)
    : createDraft(core, writer, submission)
  ).catch((error) => {
    throw isRefusal(error) ? new Refusal(error.code, draftNotSaved(error.message)) : error;
  });
  return statusOf(core, agent, id);
}

/** An agent proposes with these. Nothing here publishes. */
export function draftTools(core: Core): BuiltInTool[] {
  return [
    {
      name: "draft_submit",
      description: DRAFT_SUBMIT_DESCRIPTION,
      input: submitInput,
      role: DRAFT_ROLE,
      call: ({ agent, args }) => submit(core, agent, args),
    },
    {
      name: "draft_status",
      description: DRAFT_STATUS_DESCRIPTION,
      input: statusInput,
      role: DRAFT_ROLE,
      async call({ agent, args }) {
        const { id } = await ownDraft(core, agent, argumentsOf(statusInput, args).draft);
        return statusOf(core, agent, id);
      },
    },
  ];
}
