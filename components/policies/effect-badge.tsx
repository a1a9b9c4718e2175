import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { Option } from "@/components/ui/filters";
import type { Tone } from "@/components/ui/tone";
import type { Effect } from "@/lib/protocol/audit-entry";
import { EFFECT_WORDS } from "@/lib/replay/words";

export const EFFECT_TONES: Record<Effect, Tone> = { deny: "danger", hold: "warning", allow: "success" };

export const EFFECT_CHOICES: readonly Option<Effect>[] = [
  { value: "deny", label: "Deny" },
  { value: "hold", label: "Hold for approval" },
  { value: "allow", label: "Allow" },
];

export function EffectBadge({ effect, children }: { effect: Effect; children?: ReactNode }): ReactNode {
  return <Badge tone={EFFECT_TONES[effect]}>{children ?? EFFECT_WORDS[effect]}</Badge>;
}
