import type { Metadata } from "next";
import type { ReactNode } from "react";
import { RoleDetail } from "@/components/roles/role-detail";

export const metadata: Metadata = { title: "Role" };

export default async function Page({ params }: { params: Promise<{ name: string }> }): Promise<ReactNode> {
  return <RoleDetail name={decodeURIComponent((await params).name)} />;
}
