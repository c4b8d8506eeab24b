// Uses the recipe's model. recipes.py describes the protocol.

import { createInterface } from "node:readline";
import { prisma } from "./database.ts";
import { findLink, follow, problems } from "./links.ts";

const shown = (link) => (link ? { code: link.code, url: link.url } : null);

const actions = {
  create: async (_, { expires_at, ...fields }) => {
    const expiresAt = expires_at && new Date(expires_at);
    return shown(await prisma.shortLink.create({ data: { ...fields, expiresAt } }));
  },
  edit: async (code, data) => {
    const { id } = await findLink(code);
    return shown(await prisma.shortLink.update({ where: { id }, data }));
  },
  find: async (code) => shown(await findLink(code)),
  follow: async (code) => {
    const response = await follow(code);
    return [response.status, response.headers.get("location")];
  },
  // What the README warns against.
  findInsensitive: async (equals) =>
    shown(await prisma.shortLink.findFirst({ where: { code: { equals, mode: "insensitive" } } })),
};

for await (const line of createInterface({ input: process.stdin })) {
  const [action, code, fields] = JSON.parse(line);
  const answer = await actions[action](code, fields).catch((error) => ({
    errors: problems(error),
  }));
  console.log(JSON.stringify(answer));
}
await prisma.$disconnect();
