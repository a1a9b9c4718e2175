/** In rising order of power. */
export const CONSOLE_ROLES = ["viewer", "editor", "admin"] as const;
export type ConsoleRole = (typeof CONSOLE_ROLES)[number];

export function hasConsoleRole(held: ConsoleRole | null, least: ConsoleRole): boolean {
  return held !== null && CONSOLE_ROLES.indexOf(held) >= CONSOLE_ROLES.indexOf(least);
}
