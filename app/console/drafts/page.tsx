import type { Metadata } from "next";
import type { ReactNode } from "react";
import { DraftList } from "@/components/drafts/draft-list";

export const metadata: Metadata = { title: "Drafts" };

export default function DraftListPage(): ReactNode {
  return <DraftList />;
}
