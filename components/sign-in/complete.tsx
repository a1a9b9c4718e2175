"use client";

import { useSearchParams } from "next/navigation";
import { type ReactNode, useEffect } from "react";
import { destinationOf, fragmentOf, keepSecret } from "@/components/api/sign-in";

/** Where the identity provider's redirects end. It moves the secret from the fragment to origin storage. */
export function CompleteSignIn(): ReactNode {
  const next = useSearchParams().get("next");
  useEffect(() => {
    keepSecret(fragmentOf(location.href).secret).then(
      () => location.replace(destinationOf(next)),
      () => location.replace("/sign-in?error=incomplete"),
    );
  }, [next]);
  return null;
}
