// A link to the playground itself could redirect for ever, alone or in a ring with other links.

import type { Request } from "express";

/** These names reach a server on 127.0.0.1. URL has already rewritten forms such as 127.1. */
const LOOPBACK = /^((.+\.)?localhost\.?|127\.0\.0\.1|0\.0\.0\.0|\[::ffff:7f00:1\])$/;

function parse(url: string): URL | undefined {
  try {
    return new URL(url);
  } catch {
    return undefined;
  }
}

/** Whether the URL leads to this server, by a loopback name or by the name in the request. */
export function isOwnAddress(url: string, { headers, socket }: Request<object>): boolean {
  const target = parse(url);
  if (!target) return false;
  if (target.host === parse(`${target.protocol}//${headers.host}`)?.host) return true;
  const port = Number(target.port || (target.protocol === "https:" ? 443 : 80));
  return port === socket.localPort && LOOPBACK.test(target.hostname);
}
