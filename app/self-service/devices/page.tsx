import type { Metadata } from "next";
import type { ReactNode } from "react";
import { MyDeviceList } from "@/components/devices/my-devices";

export const metadata: Metadata = { title: "Devices" };

export default function DevicesPage(): ReactNode {
  return <MyDeviceList />;
}
