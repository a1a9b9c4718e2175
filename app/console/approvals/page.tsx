import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Inbox } from "@/components/approvals/inbox";

export const metadata: Metadata = { title: "Approvals" };

export default function ApprovalsPage(): ReactNode {
  return <Inbox site="console" />;
}
