import type { Metadata } from "next";
import type { ReactNode } from "react";
import { RoleList } from "@/components/roles/role-list";

export const metadata: Metadata = { title: "Roles" };

export default function Page(): ReactNode {
  return <RoleList />;
}
