import type { Metadata } from "next";
import type { ReactNode } from "react";
import { DraftDetail } from "@/components/drafts/draft-detail";

export const metadata: Metadata = { title: "Draft" };

export default async function DraftDetailPage({
  params,
}: {
  params: Promise<{ id: string }>;
}): Promise<ReactNode> {
  return <DraftDetail id={(await params).id} />;
}
