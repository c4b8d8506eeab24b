import type { RequestHandler } from "express";
import { resolve } from "./links.js";

/** A header is ASCII, so write the URL as a browser would: escapes that it has are kept. */
function inAscii(url: string): string {
  try {
    return new URL(url).href;
  } catch {
    return encodeURI(url); // A host that only IDNA tables would refuse, such as xn--a.example.
  }
}

export const redirect: RequestHandler<{ code: string }> = async (request, response, next) => {
  const url = await resolve(request.params.code);
  if (url === null) return next();
  // Not 301, which a browser would remember past the link's expiry.
  response.status(302).set("Location", inAscii(url)).end();
};
