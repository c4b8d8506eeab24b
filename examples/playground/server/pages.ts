import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Response } from "express";
import { publicFolder } from "./folders.js";

/** Says why an address leads nowhere. `sendFile` would let a Range header change the status. */
export async function sendErrorPage(response: Response, status: number, file: string) {
  const page = await readFile(join(publicFolder, file));
  // A browser would otherwise remember a 410, even after the link is given more time.
  response.status(status).set("Cache-Control", "no-store").type("html").send(page);
}
