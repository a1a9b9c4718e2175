"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code";
import { ConfirmDialog } from "@/components/ui/dialog";
import { QueryState } from "@/components/ui/states";

const KEYS = [
  { purpose: "policy", title: "Policy key", signs: "Signs the policy that machines decide with." },
  { purpose: "audit", title: "Audit key", signs: "Signs the audit's checkpoints." },
] as const;

function SigningKey({ purpose, title, signs }: (typeof KEYS)[number]): ReactNode {
  const key = useQuery(api.keys.get.queryOptions({ input: { purpose } }));
  const rotate = useMutation(api.keys.rotate.mutationOptions());
  return (
    <Card
      title={title}
      description={signs}
      actions={
        <ConfirmDialog
          title={`Rotate the ${purpose} key?`}
          description="A new key signs from now on. The old one endorses it, so whoever pinned the old one can follow."
          variant="primary"
          confirmLabel="Rotate key"
          onConfirm={() => rotate.mutateAsync({ purpose })}
          trigger={<Button size="sm">Rotate</Button>}
        />
      }
    >
      <QueryState query={key}>
        {({ publicKey }) => <CodeBlock code={publicKey} label="Public key" />}
      </QueryState>
    </Card>
  );
}

export function SigningKeys(): ReactNode {
  return KEYS.map((key) => <SigningKey key={key.purpose} {...key} />);
}
