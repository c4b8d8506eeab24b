// Uses the recipe's table. recipes.py describes the protocol.

import { createInterface } from "node:readline";
import { eq } from "drizzle-orm";
import { db } from "./database.js";
import { findLink, follow, problems } from "./links.ts";
import { shortLinks } from "./schema.ts";

const shown = (link) => (link ? { code: link.code, url: link.url } : null);

const actions = {
  create: async (_, { expires_at, ...fields }) => {
    const values = { ...fields, expiresAt: expires_at && new Date(expires_at) };
    return shown((await db.insert(shortLinks).values(values).returning())[0]);
  },
  edit: async (code, fields) => {
    const isThatLink = eq(shortLinks.id, (await findLink(code)).id);
    return shown((await db.update(shortLinks).set(fields).where(isThatLink).returning())[0]);
  },
  find: async (code) => shown(await findLink(code)),
  follow: async (code) => {
    const response = await follow(code);
    return [response.status, response.headers.get("location")];
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const [action, code, fields] = JSON.parse(line);
  const answer = await actions[action](code, fields).catch((error) => ({
    errors: problems(error),
  }));
  console.log(JSON.stringify(answer));
}
