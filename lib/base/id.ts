import { randomUUID } from "node:crypto";

/**
 * A UUID of version 7. It begins with the time, which keeps inserts at the end of an index. It is cut
 * from Node's pooled version 4, as this runs for every call and in every hook.
 */
export function newId(): string {
  const time = Date.now().toString(16).padStart(12, "0");
  return `${time.slice(0, 8)}-${time.slice(8)}-7${randomUUID().slice(15)}`;
}
