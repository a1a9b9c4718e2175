"use client";

import type { ReactNode } from "react";
import { Doorway } from "@/components/shell/doorway";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code";

export default function PageError({ error, retry }: { error: Error; retry: () => void }): ReactNode {
  return (
    <Doorway title="This page failed" description="If it fails again, pass this message to an admin.">
      <CodeBlock code={error.message} label="Error" />
      <Button variant="primary" size="lg" onClick={retry}>
        Try again
      </Button>
    </Doorway>
  );
}
