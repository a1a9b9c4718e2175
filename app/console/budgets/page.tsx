import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Budgets } from "@/components/budgets/budgets";

export const metadata: Metadata = { title: "Budgets" };

export default function BudgetsPage(): ReactNode {
  return <Budgets />;
}
