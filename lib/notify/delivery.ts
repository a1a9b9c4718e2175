import type { Core } from "@/lib/core/core";

export function startDelivery(_core: Core): void {}
