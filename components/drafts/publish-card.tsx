"use client";

import { useMutation } from "@tanstack/react-query";
import { ShieldCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { useMe } from "@/components/api/me";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { Form } from "@/components/ui/form";
import { VisibleText } from "@/components/ui/visible-text";
import type { Draft } from "@/lib/drafts/schemas";
import { RiskChecks, RiskList } from "./risks";

/** Publishes one revision, and says how that went. */
export function usePublish(): (input: { id: string; revision: number; accept?: string[] }) => Promise<void> {
  const publish = useMutation(api.drafts.publish.mutationOptions());
  return async (input) => {
    const { version, warnings } = await publish.mutateAsync(input);
    toast.success(`Published as version ${version}.`);
    for (const warning of warnings) toast.warning(warning, { duration: Infinity, closeButton: true });
  };
}

export function PublishCard({ draft: { id, revision, review, revisions } }: { draft: Draft }): ReactNode {
  const publish = usePublish();
  const { risks, fault, obstacle } = review;
  const refusal = fault ?? obstacle;
  const me = useMe();
  const [read, setRead] = useState(revision);
  const [latest] = revisions;
  // The page follows each revision by itself, and a click meant for one must not publish the next.
  if (read !== revision && !(latest?.author === me.name && latest.source === "console")) {
    return (
      <Callout
        tone="warning"
        title={`${latest?.author} has just saved revision ${revision}`}
        action={
          <Button size="sm" onClick={() => setRead(revision)}>
            I have read it
          </Button>
        }
      >
        The page now shows that revision.
      </Callout>
    );
  }
  return (
    <Card title="Publish" description={`Revision ${revision} goes live whole, in running sessions too.`}>
      {refusal ? (
        <>
          {risks.length > 0 && <RiskList risks={risks} />}
          <Callout tone={fault ? "warning" : "neutral"}>
            <VisibleText>{refusal}</VisibleText>
          </Callout>
        </>
      ) : (
        <Form
          key={revision}
          wide
          submitLabel="Publish"
          onSubmit={(values) => publish({ id, revision, accept: values.all("accept") })}
        >
          {risks.length > 0 ? (
            <RiskChecks risks={risks} />
          ) : (
            <p className="flex gap-2">
              <ShieldCheck className="mt-0.5 text-success" />
              It widens no access and removes no gate.
            </p>
          )}
        </Form>
      )}
    </Card>
  );
}
