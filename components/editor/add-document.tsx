"use client";

import { FilePlus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { client } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { Field, Select } from "@/components/ui/field";
import { Segmented } from "@/components/ui/filters";
import type { FormValues } from "@/components/ui/form";
import type { DocumentKind } from "@/lib/documents/kinds";
import { type DocumentId, joinSources, keyOf } from "@/lib/drafts/keys";
import type { Content } from "@/lib/drafts/schemas";
import { KINDS, templateOf } from "./templates";

const ACTIONS = [
  { value: "create", label: "Create" },
  { value: "edit", label: "Edit" },
  { value: "remove", label: "Remove" },
] as const;

interface AddDocumentProps {
  content: Content;
  /** The keys of the documents in the text. */
  written: readonly string[];
  live: readonly DocumentId[];
  onChange(part: Partial<Content>): void;
}

/** Puts one more change into the same draft, to be published with the rest or not at all. */
export function AddDocument({ content, written, live, onChange }: AddDocumentProps): ReactNode {
  const [action, setAction] = useState<(typeof ACTIONS)[number]["value"]>("create");
  const inDraft = new Set([...written, ...content.removals]);
  const others = live.filter((document) => !inDraft.has(keyOf(document)));
  const withSource = (source: string): string =>
    content.text.trim() ? joinSources([`${content.text.trimEnd()}\n`, source]) : source;

  async function add(values: FormValues): Promise<void> {
    if (action === "create") {
      const kind = values.text("kind") as DocumentKind;
      const taken = new Set([...inDraft, ...live.map(keyOf)]);
      return onChange({ text: withSource(templateOf(kind, (name) => taken.has(keyOf({ kind, name })))) });
    }
    const key = values.text("document");
    const chosen = others.find((document) => keyOf(document) === key);
    if (!chosen) throw new Error("Every live document is in this draft already.");
    const { source, version } = await client.documents.get(chosen);
    const bases = { ...content.bases, [key]: version };
    onChange(
      action === "edit"
        ? { text: withSource(source), bases }
        : { removals: [...content.removals, key], bases },
    );
  }

  return (
    <FormDialog
      title="Add a change"
      description="Everything in one draft is published together, or not at all."
      submitLabel="Add to the draft"
      onSubmit={add}
      trigger={
        <Button size="sm" icon={FilePlus}>
          Add a change
        </Button>
      }
    >
      <Segmented label="Kind of change" options={ACTIONS} value={action} onChange={setAction} />
      {action === "create" ? (
        <Field label="Kind of document">
          <Select name="kind">
            {KINDS.map((kind) => (
              <option key={kind}>{kind}</option>
            ))}
          </Select>
        </Field>
      ) : (
        <Field label="Live document">
          <Select name="document">
            {others.map(keyOf).map((key) => (
              <option key={key}>{key}</option>
            ))}
          </Select>
        </Field>
      )}
    </FormDialog>
  );
}
