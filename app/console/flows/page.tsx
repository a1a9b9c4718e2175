import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Flows } from "@/components/flows/flows";

export const metadata: Metadata = { title: "Flows" };

export default function FlowsPage(): ReactNode {
  return <Flows />;
}
