"use client";

import { useMutation } from "@tanstack/react-query";
import { ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { api } from "@/components/api/client";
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

export function PublishCard({ draft: { id, revision, review } }: { draft: Draft }): ReactNode {
  const publish = usePublish();
  const { risks, fault, obstacle } = review;
  const refusal = fault ?? obstacle;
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
