import { eq } from "drizzle-orm";
import { db } from "./database";
import { findLink } from "./links";
import { shortLinks } from "./schema";

const [link] = await db.insert(shortLinks).values({ url: "https://example.com/old" }).returning();
await db
  .update(shortLinks)
  .set({ url: "https://example.com/new" })
  .where(eq(shortLinks.id, link.id));
console.log((await findLink(link.code.toUpperCase()))?.url); // prints https://example.com/new
