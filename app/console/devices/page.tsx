import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AllDevices } from "@/components/devices/all-devices";

export const metadata: Metadata = { title: "Devices" };

export default function DevicesPage(): ReactNode {
  return <AllDevices />;
}
