import type { Metadata } from "next";
import type { ReactNode } from "react";
import { CompleteSignIn } from "@/components/sign-in/complete";

export const metadata: Metadata = { title: "Signing in" };

export default function Page(): ReactNode {
  return <CompleteSignIn />;
}
