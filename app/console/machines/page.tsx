import type { Metadata } from "next";
import type { ReactNode } from "react";
import { MachinesAndTokens } from "@/components/machines/machines-and-tokens";

export const metadata: Metadata = { title: "Machines" };

export default function Page(): ReactNode {
  return <MachinesAndTokens />;
}
