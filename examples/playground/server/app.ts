import { randomUUID } from "node:crypto";
import express from "express";
import { drawRun } from "./birthday.js";
import { numbers, text } from "./fields.js";
import { publicFolder, scriptFolder } from "./folders.js";
import { overview, shorten } from "./links.js";
import { isOwnAddress } from "./own-address.js";
import { sendErrorPage } from "./pages.js";
import { plan } from "./planning.js";
import { FieldError, reportToScript, reportToVisitor } from "./problems.js";
import { redirect } from "./redirect.js";

const api = express.Router().use(express.json({ limit: "1mb" }));
api.get("/links", async (_, response) => {
  response.json(await overview());
});
api.post("/links", async (request, response) => {
  const { body } = request;
  const url = text(body, "url");
  if (isOwnAddress(url, request)) {
    throw new FieldError("url", "A link cannot point back at the playground. Enter another URL.");
  }
  const saveId = text(body, "saveId") || randomUUID();
  const link = await shorten(url, text(body, "alias"), text(body, "lifetime"), saveId);
  response.status(201).json(link);
});
api.post("/run", async ({ body }, response) => {
  response.json(await drawRun(text(body, "strategy")));
});
api.post("/plan", async ({ body }, response) => {
  const { linksAMonth, years, length } = numbers(body, {
    linksAMonth: { most: 1e12, whole: true },
    years: { most: 1000, whole: false },
    length: { most: 32, whole: true },
  });
  response.json(await plan(linksAMonth, years, length, text(body, "alphabet")));
});
api.use(reportToScript);

const routes = {
  api,
  assets: express.static(publicFolder),
  scripts: express.static(scriptFolder),
};

/** These become reserved words, so that no code or alias can hide behind a route. */
export const ownRoutes = Object.keys(routes);

export const app = express();
app.use((_, response, next) => {
  response.set("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'");
  next();
});
app.get("/", (_, response) => response.sendFile("index.html", { root: publicFolder }));
for (const [name, handler] of Object.entries(routes)) app.use(`/${name}`, handler);
app.get("/:code", redirect);
app.use(reportToVisitor);
app.use((_, response) => sendErrorPage(response, 404, "not-found.html"));
