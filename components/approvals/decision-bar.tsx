"use client";

import { useMutation } from "@tanstack/react-query";
import { ArrowDown, Check, Fingerprint, X } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { toast } from "sonner";
import { client } from "@/components/api/client";
import { useSigner } from "@/components/devices/use-signer";
import { Kbd } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { cn } from "@/components/ui/cn";
import { Input } from "@/components/ui/field";
import { plural } from "@/components/ui/format";
import { useHotkey } from "@/components/ui/use-hotkey";
import type { Verdict } from "@/lib/approvals/model";
import type { RequestDetail } from "@/lib/approvals/shapes";
import { LIMITS } from "@/lib/base/limits";
import type { Site } from "./look";
import type { CallReading } from "./use-call";

/** A second tap or key press that was meant for something else must not approve what has just appeared. */
const SETTLE_MS = 400;

function useSettled(ready: boolean): boolean {
  const [settled, setSettled] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(ready), ready ? SETTLE_MS : 0);
    return () => clearTimeout(timer);
  }, [ready]);
  return ready && settled;
}

function Shortcut({ children }: { children: string }): ReactNode {
  return (
    <span aria-hidden className="ml-1 flex max-lg:hidden">
      <Kbd>{children}</Kbd>
    </span>
  );
}

interface DecisionBarProps {
  site: Site;
  request: RequestDetail;
  you: RequestDetail["you"] & { may: true };
  reading: CallReading;
  onDecided?: () => void;
}

export function DecisionBar({ site, request, you, reading, onDecided }: DecisionBarProps): ReactNode {
  const { ref, digest } = request;
  const { sign, dialog } = useSigner();
  const reasonInput = useRef<HTMLInputElement>(null);
  const decide = useMutation({
    async mutationFn(verdict: Verdict) {
      const requirePasskey = you.requirePasskey && verdict === "approve";
      const mustSign = you.mustSign || requirePasskey;
      const reason = reasonInput.current?.value;
      const signature = mustSign ? await sign({ ref, digest, verdict }, { requirePasskey }) : undefined;
      if (mustSign && !signature) return;
      const { state, approvals_needed: needed } = await client.approvals.decide({
        ref,
        verdict,
        reason,
        signature,
      });
      if (state === "pending")
        toast.success(`Your approval counts. It needs ${plural(needed, "more person", "more people")}.`);
      else toast.success(verdict === "approve" ? "You approved the request." : "You denied the request.");
      onDecided?.();
    },
  });

  const state = reading.query.data?.state;
  const inSight = state === "shown" || state === "none";
  const mayApprove = useSettled(inSight && reading.seen === "whole") && !decide.isPending;
  const mayDeny = useSettled(true) && !decide.isPending;
  const mustReadOn = inSight && reading.seen === "part";
  const busyWith = decide.isPending ? decide.variables : undefined;
  useHotkey("a", ({ repeat }) => {
    if (mustReadOn) reading.showRest();
    else if (mayApprove && !repeat) decide.mutate("approve");
  });
  useHotkey("d", ({ repeat }) => mayDeny && !repeat && decide.mutate("deny"));
  useHotkey("r", () => reasonInput.current?.focus());

  return (
    <div
      className={cn(
        "sticky bottom-0 z-20 grid grid-cols-2 gap-2 border-t bg-surface p-3 sm:grid-cols-[minmax(0,1fr)_auto_auto] sm:px-5",
        site === "self-service" && "max-sm:bottom-14",
      )}
    >
      {decide.error && (
        <Callout tone="danger" className="col-span-full">
          {decide.error.message}
        </Callout>
      )}
      <Input
        ref={reasonInput}
        aria-label="Reason"
        placeholder="Reason for the agent (optional)"
        maxLength={LIMITS.deciderReasonLength}
        className="h-10 max-sm:col-span-full"
        onKeyDown={({ key, currentTarget }) => (key === "Enter" || key === "Escape") && currentTarget.blur()}
      />
      <Button
        size="lg"
        icon={X}
        className="text-danger"
        disabled={!mayDeny}
        busy={busyWith === "deny"}
        onClick={() => decide.mutate("deny")}
      >
        Deny
        <Shortcut>D</Shortcut>
      </Button>
      {mustReadOn ? (
        <Button key="read" size="lg" variant="primary" icon={ArrowDown} onClick={reading.showRest}>
          Read the rest
        </Button>
      ) : (
        <Button
          key="approve"
          size="lg"
          variant="success"
          icon={you.mustSign || you.requirePasskey ? Fingerprint : Check}
          disabled={!mayApprove}
          busy={busyWith === "approve"}
          onClick={() => decide.mutate("approve")}
        >
          Approve
          <Shortcut>A</Shortcut>
        </Button>
      )}
      {dialog}
    </div>
  );
}
