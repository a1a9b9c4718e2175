import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Pair } from "@/components/sign-in/pair";

export const metadata: Metadata = { title: "Confirm a code" };

export default function Page(): ReactNode {
  return <Pair />;
}
