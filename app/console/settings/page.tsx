import type { Metadata } from "next";
import type { ReactNode } from "react";
import { SettingsList } from "@/components/settings/settings-list";

export const metadata: Metadata = { title: "Settings" };

export default function Page(): ReactNode {
  return <SettingsList />;
}
