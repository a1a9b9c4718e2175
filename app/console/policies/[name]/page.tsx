import type { Metadata } from "next";
import type { ReactNode } from "react";
import { DocumentDetail } from "@/components/policies/document-detail";

export const metadata: Metadata = { title: "Document" };

export default async function DocumentDetailPage({
  params,
}: {
  params: Promise<{ name: string }>;
}): Promise<ReactNode> {
  return <DocumentDetail name={(await params).name} />;
}
