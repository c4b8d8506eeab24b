import { prisma } from "./database";
import type { ShortLink } from "./generated/client";

/** How the guard's errors arrive. Prisma may wrap one in an error of its own, under `meta`. */
interface AdapterError {
  cause?: { originalCode?: string; originalMessage?: string; constraint?: { index?: string } };
}

/** Finds a link in any letter case, by the expression that the index has. */
export async function findLink(code: string) {
  if (code.includes("\0")) return undefined;
  const links = await prisma.$queryRaw<ShortLink[]>`
    SELECT * FROM "ShortLink" WHERE lower(code COLLATE "C") = lower(${code} COLLATE "C")`;
  return links.at(0);
}

/** Gives a message for the field at fault, and throws any other error again. */
export function problems(error: unknown) {
  const failure = error as AdapterError & { meta?: { driverAdapterError?: AdapterError } };
  const { cause } = failure.meta?.driverAdapterError ?? failure;
  const { originalCode: state = "", originalMessage: message, constraint } = cause ?? {};
  if (constraint?.index === "short_links_code") return { code: "this alias is taken" };
  if (["22P02", "22001", "42939"].includes(state)) return { code: message };
  if (["22023", "54000"].includes(state)) return { url: message };
  throw error;
}

/** Answers a visitor. */
export async function follow(code: string) {
  if (code.includes("\0")) return new Response(null, { status: 404 });
  const [{ status, url }] = await prisma.$queryRaw<{ status: string; url: string }[]>`
    SELECT status, url FROM shortcode.lookup(${code})`;
  // Response.redirect percent-encodes what is not ASCII. With setHeader, send new URL(url).href.
  if (status === "live") return Response.redirect(url, 302);
  const isGone = ["expired", "disabled", "retired"].includes(status);
  return new Response(null, { status: isGone ? 410 : 404 });
}
