"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { type ReactNode, useRef } from "react";
import { toast } from "sonner";
import { api, client } from "@/components/api/client";
import { useHasRole } from "@/components/api/me";
import { draftHref, editDraftHref } from "@/components/drafts/links";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Input } from "@/components/ui/field";
import { Page } from "@/components/ui/page";
import { useHotkey } from "@/components/ui/use-hotkey";
import { addRule, lineOfRule } from "@/lib/drafts/rule-writer";
import { isError } from "@/lib/yaml/problem";
import { AddDocument } from "./add-document";
import { AddRule } from "./add-rule";
import { CodeEditor, type EditorHandle } from "./code-editor";
import { Notices } from "./notices";
import { Panels } from "./panels";
import { ProblemBar } from "./problem-bar";
import { useAnalysis } from "./use-analysis";
import { useWork, type Work } from "./use-work";

interface EditorProps {
  title: ReactNode;
  /** Names the unsaved work in the browser's storage. */
  name: string;
  draftId?: string;
  /** What the server has: a revision, a live document or a starting point. */
  stored: Work;
  children?: ReactNode;
}

export function Editor({ title, name, draftId, stored, children }: EditorProps): ReactNode {
  const router = useRouter();
  const editor = useRef<EditorHandle>(null);
  const mayDraft = useHasRole("editor");
  const workspace = useWork(name, stored);
  const { work, change, isDirty } = workspace;
  const analyses = useAnalysis(work);
  const { latest, valid, isCurrent } = analyses;
  const schema = useQuery(api.policy.schema.queryOptions({ staleTime: "static" })).data;
  const documents = useQuery(api.documents.list.queryOptions()).data ?? [];

  const save = useMutation({
    async mutationFn(then: "review" | "edit") {
      const { revision, ...content } = work;
      const from = draftId && revision ? { id: draftId, revision } : undefined;
      const saved = await (from
        ? isDirty
          ? client.drafts.revise({ ...content, ...from })
          : from
        : client.drafts.create(content));
      workspace.markSaved({ ...content, revision: saved.revision });
      if (then === "review") router.push(draftHref(saved.id));
      else if (!from) router.replace(editDraftHref(saved.id));
      if (then === "edit") toast.success(`Saved as revision ${saved.revision}.`);
    },
    onError: (error) => toast.error(error.message),
  });
  const isSavable =
    mayDraft &&
    !save.isPending &&
    !(isCurrent && (latest?.review.problems.some(isError) || latest?.review.changes.length === 0));
  useHotkey("mod+s", () => isSavable && save.mutate("edit"));

  return (
    <Page
      title={title}
      status={
        isDirty ? (
          <Badge tone="warning">Unsaved</Badge>
        ) : (
          work.revision && <Badge>Revision {work.revision}</Badge>
        )
      }
      back={
        draftId ? { href: draftHref(draftId), label: "Review" } : { href: "/console/drafts", label: "Drafts" }
      }
      actions={
        <>
          <Button
            disabled={!isSavable || (draftId !== undefined && !isDirty)}
            onClick={() => save.mutate("edit")}
          >
            Save draft
          </Button>
          <Button variant="primary" disabled={!isSavable} onClick={() => save.mutate("review")}>
            Review and publish
          </Button>
        </>
      }
    >
      {!mayDraft && <Callout>You can try changes here. Saving them needs the console role editor.</Callout>}
      {children}
      <Notices workspace={workspace} stored={stored} analysis={valid} />
      <div className="grid grid-cols-1 items-start gap-5 xl:grid-cols-[minmax(0,6fr)_minmax(0,5fr)]">
        <section
          aria-label="Editor"
          className="flex h-[62dvh] min-h-80 flex-col overflow-clip rounded-lg border bg-surface shadow-card has-[.cm-focused]:border-accent xl:sticky xl:top-4 xl:h-[calc(100dvh-9.5rem)]"
        >
          <div className="flex flex-wrap gap-2 border-b p-2">
            <AddRule
              sets={valid?.sets ?? []}
              documents={documents}
              onAdd={(set, rule) => change({ text: addRule(work.text, set, rule) })}
            />
            <AddDocument content={work} written={valid?.documents ?? []} live={documents} onChange={change} />
            <Input
              aria-label="Note"
              placeholder="Why? (optional)"
              maxLength={2000}
              className="h-7 flex-1 basis-40 max-sm:h-8"
              value={work.note ?? ""}
              onChange={({ target }) => change({ note: target.value })}
            />
          </div>
          <CodeEditor
            ref={editor}
            label="Documents, as YAML"
            text={work.text}
            onChange={(text) => change({ text })}
            problems={isCurrent ? latest?.review.problems : undefined}
            vocabulary={schema && { schema, documents }}
          />
          <ProblemBar analyses={analyses} onPick={(position) => editor.current?.goTo(position)} />
        </section>
        <Panels
          analyses={analyses}
          onPickRule={(set, id) => editor.current?.goTo({ line: lineOfRule(work.text, set, id), column: 1 })}
        />
      </div>
    </Page>
  );
}
