import type { Metadata } from "next";
import type { ReactNode } from "react";
import { MySecrets } from "@/components/secrets/my-secrets";

export const metadata: Metadata = { title: "Secrets" };

export default function Page(): ReactNode {
  return <MySecrets />;
}
