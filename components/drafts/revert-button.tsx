"use client";

import { useMutation } from "@tanstack/react-query";
import { Undo2 } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { client } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { draftHref } from "./links";
import { usePublish } from "./publish-card";

/** One click, unless undoing has a risk or a conflict of its own. Then its draft opens for review. */
export function RevertButton({ id }: { id: string }): ReactNode {
  const router = useRouter();
  const publish = usePublish();
  const revert = useMutation({
    async mutationFn() {
      const saved = await client.drafts.revert({ id });
      const { risks, fault, obstacle } = (await client.drafts.get(saved)).review;
      if (risks.length === 0 && !fault && !obstacle) await publish(saved);
      else toast.info("Nothing is reverted yet. Review this draft, then publish it.");
      router.push(draftHref(saved.id));
    },
    onError: (error) => toast.error(error.message),
  });
  return (
    <Button icon={Undo2} busy={revert.isPending} onClick={() => revert.mutate()}>
      Revert
    </Button>
  );
}
