import type { ReactNode } from "react";
import { SignedIn } from "@/components/api/me";
import { ConsoleFrame } from "@/components/shell/console-frame";

export default function ConsoleLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <SignedIn>
      <ConsoleFrame>{children}</ConsoleFrame>
    </SignedIn>
  );
}
