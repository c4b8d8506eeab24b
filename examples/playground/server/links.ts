// The shortener. The extension checks the URL and the alias, draws the code, and retries a clash.

import pg from "pg";
import type { Link, Overview } from "../api.js";
import { oneRow, rows } from "./database.js";
import { blame, FieldError } from "./problems.js";

export async function setUp(ownRoutes: string[]): Promise<void> {
  await rows("CREATE EXTENSION IF NOT EXISTS shortcode");
  await rows(
    `SELECT shortcode.define_space('links',
       jsonb_build_object('reserved', shortcode.default_reserved() || $1::text[]))`,
    ownRoutes,
  );
}

export async function shorten(url: string, alias: string, lifetime: string): Promise<Link> {
  try {
    return await oneRow<Link>(
      `SELECT insert_link($1, alias => $2, expires_at => expiry) AS code, $1 AS url,
         expiry AS "expiresAt", extract(epoch FROM expiry - now())::float8 AS "secondsLeft"
       FROM (SELECT now() + $3::interval AS expiry) AS given`,
      url,
      alias || null,
      lifetime || null,
    );
  } catch (error) {
    if (error instanceof pg.DatabaseError && error.code === "23505") {
      throw new FieldError("alias", await whyTaken(alias));
    }
    return blame({
      url: ["22023", "54000"],
      alias: ["22001", "22P02", "42939"],
      lifetime: ["22007", "22008", "22015"],
    })(error);
  }
}

async function whyTaken(alias: string): Promise<string> {
  return (await lookUp(alias)).status === "expired"
    ? "That alias belongs to an expired link. It stays taken, so that old copies of the link never lead somewhere new."
    : "That alias is taken, in this or another letter case.";
}

/** A space with more settings has more statuses than the built-in one. */
type Lookup = { status: "live"; url: string } | { status: "expired" | "unknown"; url: null };

/** Takes whatever a visitor typed. Junk is "unknown". */
export async function lookUp(typed: string): Promise<Lookup> {
  // PostgreSQL's text cannot hold this character.
  if (typed.includes("\0")) return { status: "unknown", url: null };
  return oneRow<Lookup>("SELECT status, url FROM shortcode.lookup($1)", typed);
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
