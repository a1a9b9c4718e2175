import type { Core } from "@/lib/core/core";
import type { BuiltInTool } from "@/lib/sessions/built-in-tool";

export function draftTools(_core: Core): BuiltInTool[] {
  return [];
}
