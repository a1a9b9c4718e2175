"use client";

import { Plus } from "lucide-react";
import { parseAsString, useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { useHasRole } from "@/components/api/me";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { SearchInput } from "@/components/ui/filters";
import { Page } from "@/components/ui/page";
import { Tabs } from "@/components/ui/tabs";
import { EnrolCommands, MachineTable } from "./machine-table";
import { NewToken } from "./new-token";
import { TokenTable } from "./token-table";

function Machines(): ReactNode {
  const [search, setSearch] = useQueryState("search", parseAsString.withDefault(""));
  return (
    <>
      <SearchInput label="Search machines" value={search} onChange={setSearch} />
      <MachineTable filter={{ search }} />
    </>
  );
}

export function MachinesAndTokens(): ReactNode {
  return (
    <Page
      title="Machines"
      description="The hosts where agents run, and the tokens of clients that do not enrol."
      actions={
        <>
          {useHasRole("admin") && <NewToken />}
          <Dialog
            title="Enrol a machine"
            description="Run this where the agent works, and confirm the code that it shows. For another harness, install codex or gemini."
            trigger={
              <Button variant="primary" icon={Plus}>
                Enrol a machine
              </Button>
            }
          >
            <EnrolCommands />
          </Dialog>
        </>
      }
    >
      <Tabs
        label="Machines and tokens"
        tabs={[
          { value: "machines", label: "Machines", content: <Machines /> },
          { value: "tokens", label: "Tokens", content: <TokenTable /> },
        ]}
      />
    </Page>
  );
}
