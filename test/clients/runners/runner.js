// Calls the functions of a snippet. clients.py describes the protocol.

import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import pg from "pg";

const snippet = await import(pathToFileURL(process.argv[2]));
const pool = new pg.Pool();

for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...values] = line.split("\t");
  try {
    const result = await snippet[name](pool, ...values);
    const fields = typeof result === "string" ? [result] : Object.values(result ?? {});
    console.log(["ok", ...fields].join("\t"));
  } catch (error) {
    if (!(error instanceof pg.DatabaseError)) throw error;
    console.log(`error\t${error.code}`);
  }
}
await pool.end();
