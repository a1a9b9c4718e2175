import type { ReactNode } from "react";
import { Logo } from "./logo";

interface DoorwayProps {
  title: string;
  description?: ReactNode;
  children?: ReactNode;
}

/** The frame of a page that stands alone, such as signing in. */
export function Doorway({ title, description, children }: DoorwayProps): ReactNode {
  return (
    <main className="mx-auto flex min-h-dvh max-w-104 flex-col items-center gap-6 px-4 pt-[14dvh] pb-8">
      <Logo />
      <div className="flex w-full flex-col gap-4 rounded-xl border bg-surface p-6 shadow-card">
        <div className="wrap-anywhere">
          <h1 className="text-lg font-semibold tracking-tight">{title}</h1>
          {description && <p className="mt-1 text-muted">{description}</p>}
        </div>
        {children}
      </div>
    </main>
  );
}
