import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { document } from "@/e2e/support/documents";
import { packagePath } from "@/lib/base/package-root";

/** The App `journal`, the role `writers` that reaches it, and what it has been called with. */
export function journalApp() {
  const directory = mkdtempSync(join(tmpdir(), "journal-"));
  const file = join(directory, "journal");
  writeFileSync(file, "");
  const args = [packagePath("lib/flows/testing/journal-server.mjs"), file];
  return {
    documents:
      document("App", "journal", { command: process.execPath, args, shared: true }) +
      document("Role", "writers", { access: [{ app: "journal", tools: ["*"] }] }),
    entries: () => readFileSync(file, "utf8").split("\n").slice(0, -1),
    clear: () => writeFileSync(file, ""),
    /** Given as a call's `until`, its path keeps the call from answering until it is opened. */
    latch(name: string) {
      const path = join(directory, name);
      return { path, open: () => writeFileSync(path, "") };
    },
    remove: () => rmSync(directory, { recursive: true, force: true }),
  };
}

export const write = (entry: string, more: object = {}) => ({
  call: "journal__write",
  arguments: { entry, ...more },
});
