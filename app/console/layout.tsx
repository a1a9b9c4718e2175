import type { ReactNode } from "react";
import { SignedIn } from "@/components/api/me";
import { DesktopNotifications } from "@/components/notifications/desktop-notifications";
import { ConsoleFrame } from "@/components/shell/console-frame";

export default function ConsoleLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <SignedIn>
      <ConsoleFrame>{children}</ConsoleFrame>
      <DesktopNotifications />
    </SignedIn>
  );
}
