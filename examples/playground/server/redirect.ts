import type { RequestHandler } from "express";
import { lookUp } from "./links.js";
import { isOwnAddress } from "./own-address.js";
import { sendErrorPage } from "./pages.js";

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
  if (status === "expired" || status === "retired") {
    await sendErrorPage(response, 410, `${status}.html`);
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
