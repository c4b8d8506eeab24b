import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { describe, it } from "node:test";
import {
  assertFitsPhone,
  holdRequests,
  tabTo,
  usePage,
  waitForText,
  waitUntilIdle,
} from "./support.js";

const NEWEST = "#links li:first-child";
const DAY = 86_400_000;

describe("the shortener", () => {
  const app = usePage();

  async function shorten(url, alias = "") {
    await app.page.getByLabel("URL").fill(url);
    await app.page.getByLabel("Alias").fill(alias);
    await app.page.getByRole("button", { name: "Shorten" }).click();
  }

  it("makes a link that opens in upper case, with its accents and escapes", async (test) => {
    const target = createServer((request, response) => response.end(request.url));
    await once(target.listen(0, "127.0.0.1"), "listening");
    test.after(() => {
      target.close();
      target.closeAllConnections();
    });
    const url = `http://127.0.0.1:${target.address().port}/café/a%2Fb?q=größe%20x`;

    await shorten(url);
    await waitForText(app.page, `${NEWEST} .target`, url);
    const code = await app.page.textContent(`${NEWEST} .code`);
    await app.page.goto(`${app.origin}/${code.toUpperCase()}`);
    assert.equal(await app.page.innerText("body"), "/caf%C3%A9/a%2Fb?q=gr%C3%B6%C3%9Fe%20x");
  });

  it("makes and copies a link with an alias and an expiry, by keyboard alone", async () => {
    const { page, database } = app;
    await tabTo(page, "#url");
    await page.keyboard.type("https://example.com/sale");
    await page.keyboard.press("Tab");
    await page.keyboard.type("Spring-Sale");
    await page.keyboard.press("Tab");
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await waitForText(page, `${NEWEST} button:focus`, "Copy");
    await page.keyboard.press("Enter");
    await waitForText(page, `${NEWEST} button`, "Copied");

    const copied = await page.evaluate(() => navigator.clipboard.readText());
    assert.equal(copied, `${app.origin}/Spring-Sale`);
    assert.match(await page.textContent(`${NEWEST} .expiry`), /^Expires /);
    const { rows } = await database.query(
      "SELECT (expires_at - created_at)::text AS lifetime FROM shortcode.links WHERE code = 'spring-sale'",
    );
    assert.deepEqual(rows, [{ lifetime: "01:00:00" }]);
  });

  it("marks an expired link, which leads to the 410 page", async () => {
    await app.database.query("SELECT insert_link('https://example.com/', 'gone', now())");
    await app.page.reload();
    await waitForText(app.page, `${NEWEST} .expiry`, /^Expired /);
    const response = await app.page.goto(await app.page.getAttribute(`${NEWEST} a`, "href"));
    assert.equal(response.status(), 410);
    assert.equal(await app.page.textContent("h1"), "This link has expired");
    await assertFitsPhone(app.page);
  });

  it("marks a link that expires while the page is open", async () => {
    const { page } = app;
    await page.clock.install();
    await app.post("/api/links", { url: "https://example.com/", lifetime: "30 days" });
    await page.reload();
    await waitForText(page, `${NEWEST} .expiry`, /^Expires /);
    await page.clock.fastForward(15 * DAY);
    assert.match(await page.textContent(`${NEWEST} .expiry`), /^Expires /);
    await page.clock.fastForward(15 * DAY);
    await waitForText(page, `${NEWEST} .expiry`, /^Expired /);
  });

  it("makes one link and no error of a double click, however quick the server", async () => {
    const { page } = app;
    const url = "https://example.com/twice";
    const button = page.getByRole("button", { name: "Shorten" });
    await page.getByLabel("URL").fill(url);
    await button.dblclick();
    await waitForText(page, `${NEWEST} .target`, url);
    await button.click();
    await waitUntilIdle(page);
    assert.deepEqual(await page.locator(".problem:not(:empty)").allTextContents(), []);
    const stored = await app.database.query("SELECT FROM shortcode.links WHERE url = $1", [url]);
    assert.equal(stored.rowCount, 1);
  });

  it("shows that it waits for a slow server, and keeps what is typed meanwhile", async () => {
    const { page } = app;
    const sign = () => page.$eval("#shorten", (form) => getComputedStyle(form, "::after").content);
    const release = await holdRequests(page, "/api/links");
    await shorten("https://example.com/first", "first");
    assert.match(await sign(), /Waiting for the server/);
    await page.getByLabel("URL").fill("https://example.com/second");
    release();
    await waitForText(page, `${NEWEST} .code`, "first");
    assert.equal(await page.inputValue("#url:focus"), "https://example.com/second");
    assert.equal(await page.inputValue("#alias"), "");
    assert.equal(await sign(), "none");
  });

  it("shows and focuses a saved link when the list fails to load, or is late", async () => {
    const { page } = app;
    let holdList;
    await page.route("**/api/links", (route) =>
      route.request().method() === "GET" ? holdList(route) : route.continue(),
    );
    /** Gives the request for the list, which has no answer yet. */
    async function save(alias) {
      const list = new Promise((resolve) => {
        holdList = resolve;
      });
      await shorten("https://example.com/", alias);
      await waitForText(page, "#links li:focus-within .code", alias);
      return list;
    }

    const lateList = await save("earlier");
    const outdated = await lateList.fetch();
    const lostList = await save("later");
    await lateList.fulfill({ response: outdated });
    await lostList.abort();
    await waitForText(page, "#list-problem", /^The link is saved, but the list could not/);
    await waitForText(page, `${NEWEST}:focus-within .code`, "later");

    const fullList = await save("crowded-out");
    await app.database.query("SELECT insert_link('https://a.example/') FROM generate_series(1, 5)");
    await fullList.continue();
    await waitForText(page, `${NEWEST} .target`, "https://a.example/");
    assert.equal(await page.textContent("#links li:focus-within .code"), "crowded-out");
    assert.equal(await page.textContent("#list-problem"), "");
  });

  it("leaves the focus in another section, whether a slow save works or fails", async () => {
    const { page } = app;
    for (const [url, outcome, text] of [
      ["https://example.com/slow", `${NEWEST} .target`, /slow$/],
      ["junk", "#url-problem", /no scheme/],
    ]) {
      const release = await holdRequests(page, "/api/links");
      await shorten(url);
      await page.getByLabel("Years").focus();
      release();
      await waitForText(page, outcome, text);
      assert.equal(await page.evaluate(() => document.activeElement.id), "years");
    }
  });

  it("saves what is submitted during a slow save, and says which one was refused", async () => {
    const { page } = app;
    const release = await holdRequests(page, "/api/links");
    await shorten("https://example.com/queued", "one");
    await shorten("not-a-url", "two");
    await shorten("https://example.com/queued", "three");
    await page.keyboard.press("Enter");
    release();
    await waitForText(page, `${NEWEST}:focus-within .code`, "three");
    await waitUntilIdle(page);
    const [problem, ...others] = await page.locator(".problem:not(:empty)").allInnerTexts();
    assert.match(problem, /^“not-a-url” was not shortened\. URL has no scheme/);
    assert.deepEqual(others, []);
    const { rows } = await app.database.query(
      "SELECT code FROM shortcode.links WHERE url LIKE '%/queued' ORDER BY created_at",
    );
    assert.deepEqual(rows, [{ code: "one" }, { code: "three" }]);
  });

  it("shows the database's errors beside their fields, and focuses the field", async () => {
    const { page } = app;
    const url = "https://example.com/";
    await app.post("/api/links", { url, alias: "promo" });
    for (const [field, sentence, ...values] of [
      [
        "url",
        'URL has no scheme: "example.com". Start it with a scheme, such as "https://".',
        "example.com",
      ],
      ["alias", "That alias is taken, in this or another letter case.", url, "PROMO"],
      ["url", "URL is empty.", ""],
      ["alias", 'Alias "scripts" is a reserved word. Choose another alias.', url, "scripts"],
    ]) {
      await shorten(...values);
      await waitForText(page, `#${field}:focus[aria-invalid=true] + .problem`, sentence);
      assert.equal(await page.locator(".problem:not(:empty)").count(), 1);
    }
    await page.getByLabel("URL").fill(`${url}other`);
    assert.match(await page.textContent("#alias-problem"), /reserved/);
    await page.getByLabel("Alias").fill("mended");
    assert.equal(await page.locator("[aria-invalid], .problem:not(:empty)").count(), 0);
  });

  it("keeps markup as text, in a link and in an error", async () => {
    const markup = `"><img src=x><em>hi</em>&amp;`;
    await shorten(`https://example.com/${markup}`);
    await waitForText(app.page, `${NEWEST} .target`, `https://example.com/${markup}`);
    await shorten(markup);
    await waitForText(app.page, "#url-problem", /<img src=x><em>hi<\/em>&amp;/);
    assert.equal(await app.page.locator("main img, main em").count(), 0);
  });

  it("says so when the server does not answer, and loads the list again on request", async () => {
    const { page } = app;
    await page.context().setOffline(true);
    await shorten("https://example.com/");
    await waitForText(page, "#shorten > .problem", /does not answer/);
    await waitForText(page, "#list-problem", /could not be loaded/);
    await page.context().setOffline(false);
    await page.getByRole("button", { name: "Try again" }).click();
    await waitForText(page, "#growth", /\d/);
    assert.equal(await page.getByRole("button", { name: "Try again" }).count(), 0);
  });

  it("lists a link whose answer was lost, and makes no second link on a retry", async () => {
    const { page, database } = app;
    const loseAnswer = (route) => route.fetch().then(() => route.abort());
    const stored = async (url) =>
      (await database.query("SELECT FROM shortcode.links WHERE url = $1", [url])).rowCount;
    for (const alias of ["lost", ""]) {
      const url = `https://example.com/lost/${alias}`;
      await page.route("**/api/links", loseAnswer, { times: 1 });
      await shorten(url, alias);
      await waitForText(page, "#shorten > .problem", /does not answer/);
      await waitForText(page, `${NEWEST} .target`, url);
      await page.getByRole("button", { name: "Shorten" }).click();
      await waitForText(page, "#links li:focus-within .target", url);
      assert.equal(await page.locator(".problem:not(:empty)").count(), 0);
      assert.equal(await stored(url), 1);
    }
    await shorten("https://example.com/lost/");
    await waitUntilIdle(page);
    assert.equal(await stored("https://example.com/lost/"), 2);
  });

  it("gives up on an answer that never comes, and does not call the link unsaved", async () => {
    const { page } = app;
    await page.clock.install();
    await holdRequests(page, "/api/links");
    await shorten("https://example.com/silence");
    await page.getByLabel("URL").fill("https://example.com/next");
    await page.clock.fastForward(20_000);
    await waitForText(page, "#shorten > .problem", /silence” may not have been shortened/);
  });

  it("shows the whole of a long URL and a long alias on a phone", async () => {
    await app.page.setViewportSize({ width: 320, height: 640 });
    await shorten(`https://example.com/${"x".repeat(500)}`, "y".repeat(255));
    await waitForText(app.page, `${NEWEST} .code`, /^y+$/);
    await assertFitsPhone(app.page);

    await shorten("https://example.com/", "in-one-piece");
    await waitForText(app.page, `${NEWEST} .code`, "in-one-piece");
    const lines = await app.page.$eval(`${NEWEST} .code`, (code) => {
      const text = new Range();
      text.selectNodeContents(code);
      return text.getClientRects().length;
    });
    assert.equal(lines, 1);
  });
});
