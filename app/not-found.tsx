import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Doorway } from "@/components/shell/doorway";
import { ButtonLink } from "@/components/ui/button";

export const metadata: Metadata = { title: "Page not found" };

export default function NotFound(): ReactNode {
  return (
    <Doorway title="Page not found" description="Nothing lives at this address. The link may be cut short.">
      <ButtonLink href="/console" variant="primary" size="lg">
        Go to the console
      </ButtonLink>
    </Doorway>
  );
}
