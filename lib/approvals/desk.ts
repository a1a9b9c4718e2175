import type { Core } from "@/lib/core/core";
import type { Arguments } from "./arguments";
import type { Waiters } from "./waiters";

/** The core, with what this replica keeps in memory about approvals. */
export interface Desk {
  readonly core: Core;
  readonly waiters: Waiters;
  readonly args: Arguments;
}
