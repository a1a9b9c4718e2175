import { useEffect, useEffectEvent } from "react";

const TAKES_KEYS = "input, textarea, select, [contenteditable], [role=dialog], [role=menu]";

function matches(shortcut: string, event: KeyboardEvent): boolean {
  const command = event.metaKey || event.ctrlKey;
  if (shortcut.startsWith("mod+")) return command && `mod+${event.key}` === shortcut;
  const busy = event.target instanceof Element && event.target.closest(TAKES_KEYS) !== null;
  return event.key === shortcut && !command && !event.altKey && !busy;
}

/** Runs `action` on a key such as `j`, unless the person is typing. `mod+k` (Ctrl or ⌘) works everywhere. */
export function useHotkey(shortcut: string, action: (event: KeyboardEvent) => void): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (!matches(shortcut, event)) return;
    event.preventDefault();
    action(event);
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
}
