import type { ReactNode } from "react";
import { codePointLabel, HIDDEN_CHARACTER, visible } from "@/lib/base/visible";

const HIDDEN = new RegExp(`(${HIDDEN_CHARACTER.source})`, "u");

/** Past this, highlighting each one would freeze the page. */
const MOST_PARTS = 2000;

/** Text from an agent, with each hidden character drawn as its code point so that nothing can hide in it. */
export function VisibleText({ children }: { children: string }): ReactNode {
  // Splitting on a capture group puts the matches at the odd positions.
  const parts = children.split(HIDDEN, MOST_PARTS);
  if (parts.length === MOST_PARTS) return visible(children);
  return parts.map((part, position) =>
    position % 2 === 0 ? (
      part
    ) : (
      <mark
        // biome-ignore lint/suspicious/noArrayIndexKey: a part has no identity but its position
        key={position}
        className="mx-px rounded bg-warning-soft px-0.5 font-mono text-[0.85em] text-warning"
      >
        {codePointLabel(part)}
      </mark>
    ),
  );
}

const OPTION = /((?<= )--?\w[\w-]{0,20})/;

/** Visible text that keeps each option on one line, as a break after the dashes of `--force` reads as other words. */
export function CommandText({ children }: { children: string }): ReactNode {
  return children.split(OPTION).map((text, position) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: a piece has no identity but its position
    <span key={position} className={position % 2 === 1 ? "whitespace-nowrap" : undefined}>
      <VisibleText>{text}</VisibleText>
    </span>
  ));
}
