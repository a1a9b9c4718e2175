import type { Metadata } from "next";
import type { ReactNode } from "react";
import { KnowledgePacks } from "@/components/roles/knowledge-packs";

export const metadata: Metadata = { title: "Knowledge" };

export default function Page(): ReactNode {
  return <KnowledgePacks />;
}
