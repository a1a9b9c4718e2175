"use client";

import { ThemeProvider } from "next-themes";
import { NuqsAdapter } from "nuqs/adapters/next/app";
import type { ReactNode } from "react";
import { Toaster } from "sonner";
import { ApiProvider } from "@/components/api/provider";

const TOAST = {
  background: "var(--color-surface)",
  borderColor: "var(--color-line-strong)",
  color: "var(--color-fg)",
  fontFamily: "var(--font-geist-sans)",
};

export function Providers({ nonce, children }: { nonce?: string; children: ReactNode }): ReactNode {
  return (
    <ThemeProvider attribute="class" nonce={nonce}>
      <NuqsAdapter>
        <ApiProvider>{children}</ApiProvider>
      </NuqsAdapter>
      <Toaster toastOptions={{ style: TOAST }} mobileOffset={{ bottom: 72 }} />
    </ThemeProvider>
  );
}
