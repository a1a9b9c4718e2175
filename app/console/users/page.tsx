import type { Metadata } from "next";
import type { ReactNode } from "react";
import { UserList } from "@/components/users/user-list";

export const metadata: Metadata = { title: "Users" };

export default function Page(): ReactNode {
  return <UserList />;
}
