import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The first of these programs that is on the PATH or in one of the other directories. */
export function findProgram(names: string[], otherDirectories: string[] = []): string | undefined {
  const directories = [...(process.env.PATH ?? "").split(delimiter), ...otherDirectories];
  return names.flatMap((name) => directories.map((directory) => join(directory, name))).find(existsSync);
}

/** A Chromium on this machine. Without one, Playwright uses its own download. */
export function findChromium(): string | undefined {
  const names = ["chromium", "chromium-browser", "google-chrome", "Google Chrome"];
  return process.env.CHROMIUM_PATH || findProgram(names, ["/Applications/Google Chrome.app/Contents/MacOS"]);
}
