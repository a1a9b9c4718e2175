import type { Metadata } from "next";
import type { ReactNode } from "react";
import { EditDraft } from "@/components/editor/entries";

export const metadata: Metadata = { title: "Edit a draft" };

export default async function EditDraftPage({
  params,
}: {
  params: Promise<{ id: string }>;
}): Promise<ReactNode> {
  return <EditDraft id={(await params).id} />;
}
