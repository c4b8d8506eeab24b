import type { RequestHandler } from "express";
import { publicFolder } from "./folders.js";
import { lookUp } from "./links.js";
import { isOwnAddress } from "./own-address.js";

/** A header is ASCII, so write the URL as a browser would: escapes that it has are kept. */
function inAscii(url: string): string {
  try {
    return new URL(url).href;
  } catch {
    // A host that only IDNA tables would refuse, such as xn--a.example.
    return url.replace(/[^!-~]+/gu, (characters) => encodeURI(characters));
  }
}

export const redirect: RequestHandler<{ code: string }> = async (request, response, next) => {
  const { status, url } = await lookUp(request.params.code);
  if (status === "expired") {
    // A browser would otherwise remember a 410, even after the link is given more time.
    response.status(410).set("Cache-Control", "no-store");
    response.sendFile("expired.html", { root: publicFolder });
  } else if (status !== "live") {
    next();
  } else if (isOwnAddress(url, request)) {
    // The form refuses such a link, but it may have been stored while the playground was elsewhere.
    response.status(508).type("text").send("This link points back at the playground.");
  } else {
    // Not 301, which a browser would remember past the link's expiry.
    response.status(302).set("Location", inAscii(url)).end();
  }
};
