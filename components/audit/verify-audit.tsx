"use client";

import { useQuery } from "@tanstack/react-query";
import { ShieldCheck } from "lucide-react";
import { type ReactNode, useState } from "react";
import { client } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { CodeBlock } from "@/components/ui/code";
import { Dialog } from "@/components/ui/dialog";
import { formatCount, plural } from "@/components/ui/format";
import { QueryState } from "@/components/ui/states";

function Verification(): ReactNode {
  const [checked, setChecked] = useState(0);
  const verdict = useQuery({
    queryKey: ["verification"],
    gcTime: 0,
    staleTime: "static",
    retry: false,
    async queryFn({ signal }) {
      for await (const step of await client.chain.verify({}, { signal })) {
        if (typeof step !== "number") return step;
        setChecked(step);
      }
      throw new Error("The server stopped before it reached a verdict. Try again.");
    },
  });
  if (verdict.isPending) return <Callout>Checked {formatCount(checked)} records so far.</Callout>;
  return (
    <QueryState query={verdict}>
      {({ ok, records, chains, erased, breaks }) => (
        <>
          <Callout tone={ok ? "success" : "danger"} title={ok ? "The audit is whole" : "The audit is broken"}>
            Checked {plural(records, "record")} in {plural(chains, "chain")}.
            {erased > 0 && ` Admins erased the details of ${formatCount(erased)}.`}
          </Callout>
          {!ok && <CodeBlock code={breaks.join("\n")} label="Breaks" scroll />}
        </>
      )}
    </QueryState>
  );
}

export function VerifyAudit(): ReactNode {
  return (
    <Dialog
      title="Verify the audit"
      description="The server works out each record's hash again, and compares the chains with its signed checkpoint."
      trigger={<Button icon={ShieldCheck}>Verify</Button>}
    >
      <Verification />
    </Dialog>
  );
}
