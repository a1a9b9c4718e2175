import type { Metadata } from "next";
import type { ReactNode } from "react";
import { PolicyList } from "@/components/policies/policy-list";

export const metadata: Metadata = { title: "Policies" };

export default function PolicyListPage(): ReactNode {
  return <PolicyList />;
}
