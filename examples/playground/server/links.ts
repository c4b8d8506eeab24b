// The shortener. The extension checks the URL and the alias, draws the code, and retries a clash.

import { createHash } from "node:crypto";
import pg from "pg";
import type { Link, Overview } from "../api.js";
import { oneRow, rows } from "./database.js";
import { blame, FieldError } from "./problems.js";

const SELECT_LINKS = `SELECT code, url, expires_at AS "expiresAt",
    extract(epoch FROM expires_at - now())::float8 AS "secondsLeft"
  FROM shortcode.links`;

const blameField = blame({
  url: ["22023", "54000"],
  alias: ["22001", "22P02", "42939"],
  lifetime: ["22007", "22008", "22015"],
});

export async function setUp(ownRoutes: string[]): Promise<void> {
  await rows("CREATE EXTENSION IF NOT EXISTS shortcode");
  await rows(
    `SELECT shortcode.define_space('links',
       jsonb_build_object('reserved', shortcode.default_reserved() || $1::text[]))`,
    ownRoutes,
  );
  await rows("CREATE TABLE IF NOT EXISTS saves (request bytea PRIMARY KEY, code text NOT NULL)");
}

/**
 * A request whose answer was lost comes again with the same `saveId`. It then breaks a unique index,
 * the alias's or that of `saves`, which undoes its link, and it gets the first request's link.
 */
export async function shorten(
  url: string,
  alias: string,
  lifetime: string,
  saveId: string,
): Promise<Link> {
  const request = createHash("sha256")
    .update(JSON.stringify([url, alias, lifetime, saveId]))
    .digest();
  try {
    await rows(
      "INSERT INTO saves VALUES ($1, insert_link($2, alias => $3, expires_at => now() + $4::interval))",
      request,
      url,
      alias || null,
      lifetime || null,
    );
  } catch (error) {
    const isDuplicate = error instanceof pg.DatabaseError && error.code === "23505";
    if (!isDuplicate) blameField(error);
  }
  const [link] = await rows<Link>(
    `${SELECT_LINKS} WHERE code = (SELECT code FROM saves WHERE request = $1)`,
    request,
  );
  if (!link) throw new FieldError("alias", await whyTaken(alias));
  return link;
}

async function whyTaken(alias: string): Promise<string> {
  const { status } = await lookUp(alias);
  if (status === "live") return "That alias is taken, in this or another letter case.";
  const owner = status === "expired" ? "an expired link" : "a withdrawn link";
  return `That alias belongs to ${owner}. It stays taken, so that old copies of the link never lead somewhere new.`;
}

/** A space with more settings has more statuses than the built-in one. */
type Lookup =
  { status: "live"; url: string } | { status: "expired" | "retired" | "unknown"; url: null };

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
  const newest = await rows<Link>(`${SELECT_LINKS} ORDER BY created_at DESC LIMIT 5`);
  return { ...status, newest };
}
