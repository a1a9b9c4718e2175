import type { Endpoint } from "@/lib/base/http";
import type { Runtime } from "./runtime";

/** Next's bundles each have their own module state, so the one runtime is shared through a global. */
const shared = globalThis as { countersign?: Runtime };

export function shareRuntime(started: Runtime): void {
  shared.countersign = started;
}

export function runtime(): Runtime {
  if (!shared.countersign) throw new Error("Start the server with `straza serve`, not with `next`.");
  return shared.countersign;
}

export function endpoint(name: keyof Runtime["endpoints"]): Endpoint {
  return (request) => runtime().endpoints[name](request);
}
