import { join, raw, type Sql, sqltag as sql } from "@prisma/client/runtime/client";
import { z } from "zod";

export { raw, type Sql, sql };

/** Text to filter by. PostgreSQL would fail on a NUL, and no stored text holds one. */
export const filterText = z
  .string()
  .max(400)
  .refine((text) => !text.includes("\0"), "remove the NUL character")
  .optional();

export type Condition = Sql | "" | false | undefined;

export function allOf(conditions: readonly Condition[]): Sql {
  const present = conditions.filter((condition) => typeof condition === "object");
  return present.length > 0 ? join(present, " AND ") : sql`1 = 1`;
}

const literally = (text: string): string => text.replace(/[\\%_]/g, "\\$&");

/** Ignores case. Prisma's own `contains` does so on SQLite only, and reads `%` and `_` as wildcards. */
export function contains(column: Sql, text: string): Sql {
  return sql`lower(${column}) LIKE lower(${`%${literally(text)}%`}) ESCAPE '\\'`;
}

export function startsWith(column: Sql, text: string): Sql {
  return sql`lower(${column}) LIKE lower(${`${literally(text)}%`}) ESCAPE '\\'`;
}
