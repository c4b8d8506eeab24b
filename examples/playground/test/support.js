// Starts the real application, on a database of its own, and a real browser.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { after, afterEach, before, beforeEach } from "node:test";
import pg from "pg";
import { chromium, firefox } from "playwright-core";

async function connect(database) {
  const client = new pg.Client({ database });
  await client.connect();
  return client;
}

export async function startPlayground(env = {}) {
  const name = `playground_${randomUUID()}`;
  const admin = await connect();
  await admin.query(`CREATE DATABASE ${pg.escapeIdentifier(name)}`);
  const database = await connect(name);

  const server = spawn(process.execPath, ["dist/server/main.js"], {
    env: { ...process.env, PORT: "0", PGDATABASE: name, ...env },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(server, "exit");
  const [line] = await Promise.race([once(createInterface(server.stdout), "line"), exited]);
  const [origin] = /http:\/\/127\.0\.0\.1:\d+/.exec(line) ?? assert.fail("it printed no address");

  async function stop() {
    server.kill("SIGINT");
    await Promise.all([exited, database.end()]);
    await admin.query(`DROP DATABASE ${pg.escapeIdentifier(name)}`);
    await admin.end();
  }

  async function post(path, fields) {
    const response = await fetch(origin + path, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(fields),
    });
    return { status: response.status, ...(await response.json()) };
  }

  const visit = (path, headers) => fetch(origin + path, { redirect: "manual", headers });
  return { origin, database, server, exited, stop, post, visit };
}

/** Gives an object that holds the playground while a suite runs. */
export function usePlayground() {
  const app = {};
  before(async () => Object.assign(app, await startPlayground()));
  after(() => app.stop());
  return app;
}

const pathOf = (command) =>
  execFileSync("sh", ["-c", `command -v ${command}`], { encoding: "utf8" }).trim();

/** This channel speaks WebDriver BiDi, so it needs no patched build of Firefox. */
export const launchFirefox = () =>
  firefox.launch({ channel: "moz-firefox", executablePath: pathOf("firefox-esr") });

/**
 * A playground with a fresh Chromium `page` for each test. An error in a script fails the test.
 * The grid is the slowest part of the page to load, so a suite has to ask for it.
 */
export function usePage({ withGrid = false } = {}) {
  const app = usePlayground();
  let browser;
  let errors;
  before(async () => {
    browser = await chromium.launch({
      executablePath: pathOf("chromium"),
      args: ["--disable-quic", "--disable-gpu"],
    });
  });
  after(() => browser.close());

  beforeEach(async () => {
    errors = [];
    const context = await browser.newContext({
      permissions: ["clipboard-read", "clipboard-write"],
    });
    app.page = await context.newPage();
    app.page.on("pageerror", (error) => errors.push(error.message));
    if (!withGrid) {
      await context.route("**/birthday.js", (route) =>
        route.fulfill({ contentType: "text/javascript", body: "" }),
      );
    }
    await app.page.goto(app.origin);
    for (const id of ["#growth", "#codes"]) await waitForText(app.page, id, /\d/);
    if (withGrid) await waitForText(app.page, "#drawn", /\d/);
  });
  afterEach(async () => {
    await app.page.context().close();
    assert.deepEqual(errors, []);
  });
  return app;
}

export async function waitForText(page, selector, expected) {
  const matching =
    expected instanceof RegExp
      ? page.locator(selector).filter({ hasText: expected })
      : page.locator(selector).and(page.getByText(expected, { exact: true }));
  await matching.waitFor().catch(async () => {
    assert.fail(
      `${selector} has [${await page.locator(selector).allTextContents()}], not ${expected}`,
    );
  });
}

/** Holds back the page's requests to that path until the function that it gives is called. */
export async function holdRequests(page, path) {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await page.route(`**${path}`, (route) => released.then(() => route.continue()));
  return release;
}

export const waitUntilIdle = (page) => page.locator("[aria-busy]").waitFor({ state: "detached" });

/** Nothing may be cut off or scroll sideways, with the browser's usual text or twice that size. */
export async function assertFitsPhone(page) {
  await page.setViewportSize({ width: 320, height: 640 });
  const devTools = await page.context().newCDPSession(page);
  for (const size of [32, 16]) {
    await devTools.send("Page.setFontSizes", { fontSizes: { standard: size } });
    await page.waitForFunction(
      (size) => getComputedStyle(document.documentElement).fontSize === `${size}px`,
      size,
    );
    const spilling = await page.$$eval("html, body :not(svg, svg *, input, select, .grid)", (all) =>
      all.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.id || box.tagName),
    );
    assert.deepEqual(spilling, [], `with text of ${size}px`);
  }
}

/** Presses Tab until the element has the focus. */
export async function tabTo(page, selector) {
  for (let presses = 0; presses < 40; presses += 1) {
    await page.keyboard.press("Tab");
    if (await page.locator(`${selector}:focus-visible`).count()) return;
  }
  assert.fail(`Tab never reaches ${selector}`);
}
