import { sql } from "drizzle-orm";
import { bigserial, pgTable, text, timestamp, uniqueIndex, varchar } from "drizzle-orm/pg-core";

export const shortLinks = pgTable(
  "short_links",
  {
    id: bigserial({ mode: "number" }).primaryKey(),
    // The empty default makes `code` optional, and the guard replaces it.
    code: varchar({ length: 255 })
      .notNull()
      .$defaultFn(() => ""),
    url: text().notNull(),
    expiresAt: timestamp("expires_at"),
  },
  (table) => [uniqueIndex("short_links_code").on(sql`lower(${table.code} COLLATE "C")`)],
);
