import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AuditLog } from "@/components/audit/audit-log";

export const metadata: Metadata = { title: "Audit" };

export default function Page(): ReactNode {
  return <AuditLog />;
}
