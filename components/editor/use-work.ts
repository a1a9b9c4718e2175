import { useState } from "react";
import { useMe } from "@/components/api/me";
import type { Content } from "@/lib/drafts/schemas";

/** What is in the editor. */
export interface Work extends Content {
  /** The revision that it builds on, once there is a draft. */
  revision?: number;
  /** Why, for the reviewer. Its first line becomes the title. */
  note?: string;
}

export interface Workspace {
  work: Work;
  isDirty: boolean;
  /** It came from this browser's storage, not from the server. */
  isRestored: boolean;
  /** The browser's storage is full or off. */
  isVolatile: boolean;
  change(part: Partial<Work>): void;
  /** Drops what was not saved, and goes on from this. */
  startFrom(work: Work): void;
  /** The server has this now. What was typed in the meantime stays, as unsaved. */
  markSaved(saved: Work): void;
}

function restore(key: string): Work | undefined {
  try {
    const stored = JSON.parse(localStorage.getItem(key) ?? "null");
    return typeof stored?.text === "string" ? stored : undefined;
  } catch {
    return undefined;
  }
}

function store(key: string, work?: Work): boolean {
  try {
    if (work) localStorage.setItem(key, JSON.stringify(work));
    else localStorage.removeItem(key);
    return true;
  } catch {
    return false;
  }
}

const differ = (a: Work, b: Work): boolean =>
  a.text !== b.text || (a.note ?? "") !== (b.note ?? "") || a.removals.join() !== b.removals.join();

/** Keeps each keystroke in the browser, under this name and for this person, until it is saved. */
export function useWork(name: string, initial: Work): Workspace {
  const key = `countersign.unsaved.${useMe().name}.${name}`;
  const [state, setState] = useState(() => {
    const restored = restore(key);
    return {
      saved: initial,
      work: restored ?? initial,
      isRestored: restored !== undefined,
      isVolatile: false,
    };
  });
  return {
    ...state,
    isDirty: differ(state.work, state.saved),
    change: (part) =>
      setState((last) => {
        const work = { ...last.work, ...part };
        return { ...last, work, isVolatile: !store(key, differ(work, last.saved) ? work : undefined) };
      }),
    markSaved(saved) {
      store(key);
      setState((last) => ({
        ...last,
        saved,
        work: { ...last.work, revision: saved.revision },
        isRestored: false,
      }));
    },
    startFrom(work) {
      store(key);
      setState({ saved: work, work, isRestored: false, isVolatile: false });
    },
  };
}
