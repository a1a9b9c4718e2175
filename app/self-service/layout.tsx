import type { ReactNode } from "react";
import { SignedIn } from "@/components/api/me";
import { SelfServiceFrame } from "@/components/shell/self-service-frame";

export default function SelfServiceLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <SignedIn>
      <SelfServiceFrame>{children}</SelfServiceFrame>
    </SignedIn>
  );
}
