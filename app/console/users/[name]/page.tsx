import type { Metadata } from "next";
import type { ReactNode } from "react";
import { UserDetail } from "@/components/users/user-detail";

export const metadata: Metadata = { title: "User" };

export default async function Page({ params }: { params: Promise<{ name: string }> }): Promise<ReactNode> {
  return <UserDetail name={decodeURIComponent((await params).name)} />;
}
