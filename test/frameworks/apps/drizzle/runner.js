// Uses the recipe's table. recipes.py describes the protocol.

import { createInterface } from "node:readline";
import { eq } from "drizzle-orm";
import { db } from "./database.js";
import { lookup, problems } from "./links.ts";
import { shortLinks } from "./schema.ts";

const actions = {
  create: async (_, fields) => (await db.insert(shortLinks).values(fields).returning())[0],
  edit: async (code, fields) => {
    const { id } = await lookup(code);
    return (await db.update(shortLinks).set(fields).where(eq(shortLinks.id, id)).returning())[0];
  },
  find: lookup,
};

for await (const line of createInterface({ input: process.stdin })) {
  const [action, code, fields] = JSON.parse(line);
  const answer = await actions[action](code, fields).then(
    (link) => (link ? { code: link.code, url: link.url } : null),
    (error) => ({ errors: problems(error) }),
  );
  console.log(JSON.stringify(answer));
}
