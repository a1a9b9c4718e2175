import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

/** A path inside the installed package, whether this code runs from its source or from `dist/`. */
export function packagePath(...segments: string[]): string {
  let directory = import.meta.dirname;
  while (!existsSync(join(directory, "package.json")) && directory !== dirname(directory)) {
    directory = dirname(directory);
  }
  return join(directory, ...segments);
}
