import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ServerDetail } from "@/components/servers/server-detail";

export const metadata: Metadata = { title: "MCP server" };

export default async function Page({ params }: { params: Promise<{ name: string }> }): Promise<ReactNode> {
  return <ServerDetail name={decodeURIComponent((await params).name)} />;
}
