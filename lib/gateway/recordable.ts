import type { Core } from "@/lib/core/core";
import { maskSecrets } from "@/lib/masking/mask";

const RECORDED_LENGTH = 2000;

/** What the audit may keep of a name or URI, which can carry as much as an argument can. */
export function recordable({ settings }: Core, text?: string): string | undefined {
  const kept = text && settings.privacy.arguments === "masked";
  return kept ? maskSecrets(text).slice(0, RECORDED_LENGTH) : undefined;
}
