import type { Metadata } from "next";
import type { ReactNode } from "react";
import { SessionList } from "@/components/sessions/session-list";

export const metadata: Metadata = { title: "Sessions" };

export default function Page(): ReactNode {
  return <SessionList />;
}
