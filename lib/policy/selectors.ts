/** One entry of an `approvers` list. */
export type Selector =
  { kind: "role"; name: "admin" | "editor" | "viewer" } | { kind: "user" | "group"; name: string };

export const SELECTOR_FORMS = "role:admin, role:editor, role:viewer, user:<name or id> or group:<role>";

export function parseSelector(text: string): Selector | undefined {
  const [, kind, name] = /^(role|user|group):\s*([^\s,]+)$/.exec(text.trim()) ?? [];
  if (name === undefined) return undefined;
  if (kind === "user" || kind === "group") return { kind, name };
  return name === "admin" || name === "editor" || name === "viewer" ? { kind: "role", name } : undefined;
}

/** The entries of a comma-separated list such as `user:kim, role:admin`. */
export function splitSelectors(list: string): string[] {
  return list
    .split(",")
    .map((entry) => entry.trim())
    .filter((entry) => entry !== "");
}
