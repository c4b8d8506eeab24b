import { DrizzleQueryError, sql } from "drizzle-orm";
import pg from "pg";
import { db } from "./database";
import { shortLinks } from "./schema";

/** Finds a link in any letter case, by the expression that the index has. */
export async function findLink(code: string) {
  if (code.includes("\0")) return undefined;
  const matches = sql`lower(${shortLinks.code} COLLATE "C") = lower(${code} COLLATE "C")`;
  return (await db.select().from(shortLinks).where(matches)).at(0);
}

/** Gives a message for the field at fault, and throws any other error again. */
export function problems(error: unknown) {
  if (error instanceof DrizzleQueryError && error.cause instanceof pg.DatabaseError) {
    const { code: state = "", constraint, message } = error.cause;
    if (constraint === "short_links_code") return { code: "this alias is taken" };
    if (["22P02", "22001", "42939"].includes(state)) return { code: message };
    if (["22023", "54000"].includes(state)) return { url: message };
  }
  throw error;
}

/** Answers a visitor. */
export async function follow(code: string) {
  if (code.includes("\0")) return new Response(null, { status: 404 });
  const query = sql`SELECT status, url FROM shortcode.lookup(${code})`;
  const [{ status, url }] = (await db.execute<{ status: string; url: string }>(query)).rows;
  // Response.redirect percent-encodes what is not ASCII. With setHeader, send new URL(url).href.
  if (status === "live") return Response.redirect(url, 302);
  const isGone = ["expired", "disabled", "retired"].includes(status);
  return new Response(null, { status: isGone ? 410 : 404 });
}
