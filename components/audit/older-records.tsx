import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import type { AuditSearch } from "./use-audit-search";

export function OlderRecords({ search: { older, loadOlder } }: { search: AuditSearch }): ReactNode {
  if (older === "none") return null;
  return (
    <Button className="self-center" busy={older === "searching"} onClick={loadOlder}>
      {older === "searching" ? "Searching older records" : "Load older records"}
    </Button>
  );
}
