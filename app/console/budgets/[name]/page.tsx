import type { Metadata } from "next";
import type { ReactNode } from "react";
import { BudgetDetail } from "@/components/budgets/budget-detail";

export const metadata: Metadata = { title: "Budget" };

export default async function BudgetPage({
  params,
}: {
  params: Promise<{ name: string }>;
}): Promise<ReactNode> {
  return <BudgetDetail name={(await params).name} />;
}
