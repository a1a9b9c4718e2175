import { z } from "zod";

export interface Page<Item> {
  items: Item[];
  /** Where the next page starts. Null on the last one. */
  nextCursor: string | null;
}

export const pageInput = z.object({
  cursor: z
    .string()
    .regex(/^[^\0]{0,300}$/, "use the nextCursor of a page")
    .optional()
    .describe("The `nextCursor` of the page before."),
  limit: z.int().min(1).max(1000).default(50),
});

export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; nextCursor: z.ZodNullable<z.ZodString> }> {
  return z.object({ items: z.array(item), nextCursor: z.string().nullable() });
}

/** Takes up to `limit + 1` rows: the extra one only shows that another page follows. */
export function toPage<Item>(rows: Item[], limit: number, cursorOf: (last: Item) => string): Page<Item> {
  const items = rows.slice(0, limit);
  const last = items.at(-1);
  return { items, nextCursor: last !== undefined && rows.length > limit ? cursorOf(last) : null };
}
