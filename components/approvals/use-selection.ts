import { useState, useSyncExternalStore } from "react";
import { useHotkey } from "@/components/ui/use-hotkey";
import type { InboxItem } from "@/lib/approvals/shapes";

/** Tailwind's `lg`, from which the inbox has room for a reading pane. */
const WIDE = "(min-width: 64rem)";

function onResize(listener: () => void): () => void {
  const query = matchMedia(WIDE);
  query.addEventListener("change", listener);
  return () => query.removeEventListener("change", listener);
}

export const useWideScreen = (): boolean =>
  useSyncExternalStore(
    onResize,
    () => matchMedia(WIDE).matches,
    () => false,
  );

interface Selection {
  selected?: string;
  select(ref: string): void;
  /** Moves on to another request that waits for the reader, if there is one. */
  advance(): void;
}

/**
 * Which request the reading pane shows. One that can be decided is never swapped for another under the
 * reader's hand: the pane moves by itself only from a request that had already left the list.
 */
export function useSelection(items: readonly InboxItem[]): Selection {
  const [selected, select] = useState<string>();
  const [known, setKnown] = useState<readonly InboxItem[]>([]);
  const first = items.find((item) => item.waitsForYou) ?? items[0];
  if (items.map(({ ref }) => ref).join() !== known.map(({ ref }) => ref).join()) {
    setKnown(items);
    if (first && ![...known, ...items].some(({ ref }) => ref === selected)) select(first.ref);
  }

  const position = items.findIndex(({ ref }) => ref === selected);
  const move = (step: number): void =>
    select((position === -1 ? first : items[position + step])?.ref ?? selected);
  useHotkey("j", () => move(1));
  useHotkey("k", () => move(-1));
  return {
    selected,
    select,
    advance() {
      const others = [...items.slice(position + 1), ...items.slice(0, Math.max(position, 0))];
      select(others.find((item) => item.waitsForYou)?.ref ?? selected);
    },
  };
}
