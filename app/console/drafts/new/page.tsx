import type { Metadata } from "next";
import type { ReactNode } from "react";
import { NewDraft } from "@/components/editor/entries";

export const metadata: Metadata = { title: "New draft" };

export default function NewDraftPage(): ReactNode {
  return <NewDraft />;
}
