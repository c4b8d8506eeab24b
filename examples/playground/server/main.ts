import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { app, ownRoutes } from "./app.js";
import { pool } from "./database.js";
import { setUp } from "./links.js";

function giveUp(sentence: string): never {
  console.error(sentence);
  process.exit(1);
}

const wantedPort = process.env.PORT || "0";
if (!/^\d+$/.test(wantedPort) || Number(wantedPort) > 65535) {
  giveUp(`PORT must be a number up to 65535, not "${wantedPort}".`);
}

await setUp(ownRoutes).catch((error: NodeJS.ErrnoException) =>
  giveUp(`The database cannot be set up: ${error.message || error.code}.`),
);

const server = app.listen(Number(wantedPort), "127.0.0.1");
await once(server, "listening").catch(({ code }: NodeJS.ErrnoException) => {
  const cause = code === "EADDRINUSE" ? "is in use" : `cannot be opened (${code})`;
  giveUp(`Port ${wantedPort} ${cause}: set PORT to another, or leave it unset.`);
});

server.once("close", () => pool.end());
for (const signal of ["SIGINT", "SIGTERM"]) {
  process.on(signal, () => {
    server.close();
    server.closeAllConnections();
  });
}

const { address, port } = server.address() as AddressInfo;
console.log(`The playground is at http://${address}:${port}/ (Ctrl-C stops it)`);
