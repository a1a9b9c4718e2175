import type { Metadata } from "next";
import type { ReactNode } from "react";
import { SessionDetail } from "@/components/sessions/session-detail";

export const metadata: Metadata = { title: "Session" };

export default async function Page({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  return <SessionDetail id={decodeURIComponent((await params).id)} />;
}
