import { runHook } from "@/lib/machine/hook/main";

// Only a session's start reads the harness's settings, with parsers that a tool call should not load.
void runHook(process.argv.slice(3), async (run, payload) =>
  (await import("./session-start")).start(run, payload),
);
