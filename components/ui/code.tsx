"use client";

import { Check, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { IconButton } from "./button";
import { cn } from "./cn";
import { CommandText, VisibleText } from "./visible-text";

function CopyButton({ text, label = "Copy" }: { text: string; label?: string }): ReactNode {
  const [copied, setCopied] = useState(false);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
      setTimeout(() => setCopied(false), 1500);
    } catch {
      toast.error("The browser refused to copy. Select the text and copy it yourself.");
    }
  }

  return (
    <IconButton icon={copied ? Check : Copy} label={copied ? "Copied" : label} size="sm" onClick={copy} />
  );
}

/** A name, path or command within a line. */
export function Code({ children, className }: { children: string; className?: string }): ReactNode {
  return (
    <code className={cn("font-mono text-[0.94em] wrap-anywhere", className)}>
      <CommandText>{children}</CommandText>
    </code>
  );
}

interface CodeBlockProps {
  code: string;
  /** What the code is, for the copy button's name. */
  label?: string;
  /** Scrolls past a screenful instead of growing. Never for something that a person approves. */
  scroll?: boolean;
  className?: string;
}

/** Long lines wrap, so that no text sits out of sight to the right. */
export function CodeBlock({ code, label, scroll, className }: CodeBlockProps): ReactNode {
  return (
    <div className={cn("relative min-w-0 rounded-lg border bg-canvas", className)}>
      <pre
        tabIndex={scroll ? 0 : undefined}
        className={cn(
          "rounded-lg py-2.5 pr-11 pl-3 font-mono text-xs/5 whitespace-pre-wrap wrap-anywhere",
          scroll && "max-h-96 overflow-y-auto",
        )}
      >
        <VisibleText>{code}</VisibleText>
      </pre>
      <div className="absolute top-1.5 right-1.5 max-sm:top-1">
        <CopyButton text={code} label={label ? `Copy ${label.toLowerCase()}` : undefined} />
      </div>
    </div>
  );
}
