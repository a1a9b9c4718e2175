import type { Metadata } from "next";
import type { ReactNode } from "react";
import { RequestPage } from "@/components/approvals/request-page";

export const metadata: Metadata = { title: "Approval" };

export default function ApprovalPage(): ReactNode {
  return <RequestPage site="console" />;
}
