import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ExecutionDetail } from "@/components/flows/execution-detail";

export const metadata: Metadata = { title: "Flow execution" };

export default async function ExecutionPage({
  params,
}: {
  params: Promise<{ id: string }>;
}): Promise<ReactNode> {
  return <ExecutionDetail id={(await params).id} />;
}
