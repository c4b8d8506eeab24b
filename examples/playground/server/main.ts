import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { app, ownRoutes } from "./app.js";
import { pool } from "./database.js";
import { setUp } from "./links.js";

await setUp(ownRoutes);

const server = app.listen(Number(process.env.PORT ?? 0), "127.0.0.1");
await once(server, "listening");

server.once("close", () => pool.end());
for (const signal of ["SIGINT", "SIGTERM"]) {
  process.on(signal, () => {
    server.close();
    server.closeAllConnections();
  });
}

const { address, port } = server.address() as AddressInfo;
console.log(`The playground is at http://${address}:${port}/ (Ctrl-C stops it)`);
