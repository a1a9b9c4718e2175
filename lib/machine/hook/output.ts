import type { Output } from "@/lib/harness/harness";

/**
 * An answer as the launcher reads it: `straza <exit code>`, a line for stdout, then stderr. The launcher
 * takes nothing else for an answer, so neither silence nor junk can pass for an allow.
 */
export function framed({ code, stdout, stderr }: Output): string {
  const lines = [`straza ${code}`, stdout ? JSON.stringify(stdout) : "", stderr ?? "", "straza end"];
  return lines.join("\n");
}
