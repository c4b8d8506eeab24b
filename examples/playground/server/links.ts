// The shortener. The extension checks the URL and the alias, draws the code, and retries a clash.

import type { Link, Overview } from "../api.js";
import { oneRow, rows } from "./database.js";
import { blame } from "./problems.js";

export async function setUp(ownRoutes: string[]): Promise<void> {
  await rows("CREATE EXTENSION IF NOT EXISTS shortcode");
  await rows(
    "SELECT shortcode.alter_space('links', reserved => shortcode.default_reserved() || $1::text[])",
    ownRoutes,
  );
}

export function shorten(url: string, alias: string, lifetime: string): Promise<{ code: string }> {
  return oneRow<{ code: string }>(
    "SELECT insert_link($1, alias => $2, expires_at => now() + $3::interval) AS code",
    url,
    alias || null,
    lifetime || null,
  ).catch(
    blame({
      url: ["22023", "54000"],
      alias: ["22001", "22P02", "23505", "42939"],
      lifetime: ["22007", "22008", "22015"],
    }),
  );
}

/** Takes whatever a visitor typed. Junk, unknown and expired codes give null. */
export async function resolve(code: string): Promise<string | null> {
  if (code.includes("\0")) return null; // PostgreSQL's text cannot hold one.
  return (await oneRow<{ url: string | null }>("SELECT resolve_link($1) AS url", code)).url;
}

export async function overview(): Promise<Overview> {
  const status = await oneRow<Omit<Overview, "newest">>(
    `SELECT length, links_until_growth::float8 AS "linksUntilGrowth"
     FROM shortcode.status WHERE name = 'links'`,
  );
  const newest = await rows<Link>(
    `SELECT code, url, expires_at AS "expiresAt",
       extract(epoch FROM expires_at - now())::float8 AS "secondsLeft"
     FROM shortcode.links ORDER BY created_at DESC LIMIT 5`,
  );
  return { ...status, newest };
}
