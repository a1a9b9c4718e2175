import type { ReactNode } from "react";
import { SignedIn } from "@/components/api/me";
import { DesktopNotifications } from "@/components/notifications/desktop-notifications";
import { SelfServiceFrame } from "@/components/shell/self-service-frame";

export default function SelfServiceLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <SignedIn>
      <SelfServiceFrame>{children}</SelfServiceFrame>
      <DesktopNotifications />
    </SignedIn>
  );
}
