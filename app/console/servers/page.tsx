import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ServerList } from "@/components/servers/server-list";

export const metadata: Metadata = { title: "MCP servers" };

export default function Page(): ReactNode {
  return <ServerList />;
}
