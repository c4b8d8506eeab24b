import { prisma } from "./database";
import { findLink } from "./links";

const link = await prisma.shortLink.create({ data: { url: "https://example.com/old" } });
await prisma.shortLink.update({ where: { id: link.id }, data: { url: "https://example.com/new" } });
console.log((await findLink(link.code.toUpperCase()))?.url); // prints https://example.com/new
await prisma.$disconnect();
