// Reads a JSON array of scripts, and runs them in a new PGlite. For each it prints a line of JSON:
// the first value of its last statement, or the SQLSTATE.
import { json } from "node:stream/consumers";
import { PGlite } from "@electric-sql/pglite";

const database = await PGlite.create();
for (const script of await json(process.stdin)) {
  try {
    const results = await database.exec(script, { rowMode: "array" });
    console.log(JSON.stringify(results.at(-1)?.rows[0]?.[0] ?? null));
  } catch (error) {
    console.log(JSON.stringify({ sqlstate: error.code }));
  }
}
await database.close();
