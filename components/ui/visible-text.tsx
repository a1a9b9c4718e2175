import type { ReactNode } from "react";

/** Characters that draw nothing, look like a plain space or reorder their neighbours. Tab and newline are honest. */
const HIDDEN = /((?![\t\n ])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u;

function codePointOf(character: string): string {
  return `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
}

/** Text from an agent, with each hidden character drawn as its code point so that nothing can hide in it. */
export function VisibleText({ children }: { children: string }): ReactNode {
  // Splitting on a capture group puts the matches at the odd positions.
  return children.split(HIDDEN).map((part, position) =>
    position % 2 === 0 ? (
      part
    ) : (
      <mark
        // biome-ignore lint/suspicious/noArrayIndexKey: a part has no identity but its position
        key={position}
        className="mx-px rounded bg-warning-soft px-0.5 font-mono text-[0.85em] text-warning"
      >
        {codePointOf(part)}
      </mark>
    ),
  );
}
