import type { ReactNode } from "react";
import { SelfServiceFrame } from "@/components/shell/self-service-frame";

export default function SelfServiceLayout({ children }: { children: ReactNode }): ReactNode {
  return <SelfServiceFrame>{children}</SelfServiceFrame>;
}
