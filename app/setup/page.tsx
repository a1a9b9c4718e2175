import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Setup } from "@/components/sign-in/setup";

export const metadata: Metadata = { title: "Set up" };

export default function Page(): ReactNode {
  return <Setup />;
}
