import { Refusal } from "@/lib/base/errors";
import { type Actor, changeConfig } from "@/lib/core/change";
import type { Core } from "@/lib/core/core";
import { parseDocuments } from "@/lib/documents/parse";
import { formatProblem } from "@/lib/yaml/read";

/** Publishes every document in the text, or none. Returns the names of the Apps among them. */
export async function publishText(core: Core, actor: Actor, text: string): Promise<string[]> {
  const { documents, problems } = parseDocuments(text);
  const errors = problems.filter((problem) => problem.severity === "error");
  if (errors.length > 0) {
    throw new Refusal("BAD_REQUEST", errors.map((problem) => formatProblem("documents", problem)).join("\n"));
  }
  await changeConfig(core, async (tx, note, version) => {
    for (const { value, source } of documents) {
      const id = { kind: value.kind, name: value.metadata.name };
      const data = {
        source,
        value: JSON.stringify(value),
        version,
        updatedBy: actor.user,
        updatedAt: new Date(),
      };
      await tx.document.upsert({ where: { kind_name: id }, create: { ...id, ...data }, update: data });
      note({ ...actor, kind: "document.published", target: `${id.kind}/${id.name}`, details: { version } });
    }
  });
  return documents.flatMap(({ value }) => (value.kind === "App" ? value.metadata.name : []));
}
