import { drizzle } from "drizzle-orm/node-postgres";

export const db = drizzle({ connection: { allowExitOnIdle: true } });
