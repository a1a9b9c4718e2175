"use client";

import { useQuery } from "@tanstack/react-query";
import { parseAsBoolean, parseAsInteger, parseAsString, parseAsStringLiteral, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { api, client } from "@/components/api/client";
import { Opening } from "@/components/drafts/opening";
import { Callout } from "@/components/ui/callout";
import { VisibleText } from "@/components/ui/visible-text";
import type { DocumentKind } from "@/lib/documents/kinds";
import { keyOf } from "@/lib/drafts/keys";
import { Editor } from "./editor";
import { FromCall } from "./from-call";
import { FIRST_HOLD, KINDS, TEMPLATES, templateOf } from "./templates";
import type { Work } from "./use-work";

const PARAMETERS = {
  kind: parseAsStringLiteral(KINDS).withDefault("PolicySet"),
  name: parseAsString,
  remove: parseAsBoolean,
  hold: parseAsBoolean,
  version: parseAsInteger,
  approval: parseAsString,
  record: parseAsString,
};

interface Wanted {
  kind: DocumentKind;
  name: string | null;
  remove: boolean | null;
  /** Starts a new policy from a rule that holds a call. */
  hold: boolean | null;
  /** An earlier version to bring back. */
  version: number | null;
}

async function startingPoint({
  kind,
  name,
  remove,
  hold,
  version,
}: Wanted): Promise<{ title: string; work: Work }> {
  const live = await client.documents.list({ kind });
  const empty: Work = { text: "", removals: [], bases: {} };
  const isLive = (candidate: string): boolean => live.some((document) => document.name === candidate);
  if (name === null || !(isLive(name) || remove || version)) {
    return {
      title: `New ${TEMPLATES[kind].noun}`,
      work: { ...empty, text: templateOf(kind, isLive, name ?? undefined, hold ? FIRST_HOLD : undefined) },
    };
  }

  const key = keyOf({ kind, name });
  if (version) {
    const { items } = await client.documents.history({ kind, name, cursor: String(version), limit: 1 });
    const bases = { [key]: live.find((document) => document.name === name)?.version ?? 0 };
    return { title: `Restore ${name}`, work: { ...empty, text: items[0]?.after ?? "", bases } };
  }
  const document = await client.documents.get({ kind, name });
  const bases = { [key]: document.version };
  return remove
    ? { title: `Remove ${name}`, work: { ...empty, removals: [key], bases } }
    : { title: `Edit ${name}`, work: { ...empty, text: document.source, bases } };
}

function FromDocument(wanted: Wanted): ReactNode {
  const name = JSON.stringify(wanted);
  const start = useQuery({
    queryKey: [["documents"], "start", wanted],
    queryFn: () => startingPoint(wanted),
    gcTime: 0,
  });
  return (
    <Opening query={start}>
      {({ title, work }) => <Editor key={name} name={name} title={title} stored={work} />}
    </Opening>
  );
}

/** The editor before there is a draft. The address says what to start from. */
export function NewDraft(): ReactNode {
  const [{ approval, record, ...wanted }] = useQueryStates(PARAMETERS);
  if (approval) return <FromCall source={{ approval }} />;
  return record ? <FromCall source={{ record }} /> : <FromDocument {...wanted} />;
}

export function EditDraft({ id }: { id: string }): ReactNode {
  const draft = useQuery(api.drafts.get.queryOptions({ input: { id }, gcTime: 0 }));
  return (
    <Opening query={draft}>
      {({ title, state, content, revision }) => (
        <Editor
          name={id}
          title={<VisibleText>{title}</VisibleText>}
          draftId={state === "open" ? id : undefined}
          stored={state === "open" ? { ...content, revision } : content}
        >
          {state !== "open" && (
            <Callout tone="warning">This draft was {state}, so saving starts a new one.</Callout>
          )}
        </Editor>
      )}
    </Opening>
  );
}
