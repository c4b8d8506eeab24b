import assert from "node:assert/strict";
import { describe, it } from "node:test";
import {
  assertFitsPhone,
  holdRequests,
  tabTo,
  usePage,
  waitForText,
  waitUntilIdle,
} from "./support.js";

describe("the calculator", () => {
  const app = usePage();

  async function enter(linksAMonth, years, alphabet, length) {
    await app.page.getByLabel("Links a month").fill(linksAMonth);
    await app.page.getByLabel("Years").fill(years);
    await app.page.getByLabel("Alphabet").selectOption(alphabet);
    await app.page.getByLabel("Length", { exact: true }).fill(length);
  }

  async function expectFigures(figures) {
    for (const [id, text] of Object.entries(figures)) await waitForText(app.page, `#${id}`, text);
  }

  it("gives 0.17% for 100 million a month over five years in 7 base62 characters", async () => {
    await enter("1000", "1", "unambiguous", "4");
    await expectFigures({
      codes: "1,048,576",
      "next-collision": "1.1%",
      "recommended-length": "5",
    });
    await enter("100,000,000", "5", "base62", "7");
    await expectFigures({
      codes: "3,521,614,606,208",
      "total-links": "6,000,000,000",
      "expected-collisions": "5.1 million",
      "next-collision": "0.17%",
      "even-odds-at": "2,209,524",
      "time-to-even-odds": "16 hours",
      "recommended-length": "7",
    });
  });

  it("reaches even odds after 37 minutes at 1,000 links a second", async () => {
    await enter("2629800000", "1", "base62", "7");
    await expectFigures({ "time-to-even-odds": "37 minutes" });
  });

  it("shows tiny odds as tiny, and says when the links do not fit", async () => {
    await enter("1", "1", "base62", "32");
    await expectFigures({ codes: "2.3 × 10⁵⁷", "next-collision": "5.3 × 10⁻⁵⁵%" });
    const shown = () => app.page.innerText("#figures");
    assert.doesNotMatch(await shown(), /do not fit/);
    await enter("100 million", "5", "base62", "5");
    await expectFigures({
      codes: "916,132,832",
      "time-to-full": "9.2 months",
      "recommended-length": "7",
    });
    assert.match(await shown(), /The links do not fit/);
    assert.doesNotMatch(await shown(), /collisions|retry/);
  });

  it("reads typed numbers, flags every bad one, and shows no figures beside an error", async () => {
    const { page } = app;
    await page.getByLabel("Links a month").press("End");
    await page.keyboard.type("0");
    await page.getByLabel("Years").selectText();
    await page.keyboard.type("2,5");
    await expectFigures({ "total-links": "30,000,000,000" });

    await enter("", "1,000", "base62", "6.5");
    await waitUntilIdle(page);
    assert.deepEqual(await page.locator("[aria-invalid] + .problem").allTextContents(), [
      "Enter a number.",
      "The comma can be read in two ways. Enter 1 or 1000.",
      "That reads as 6.5. Enter a whole number.",
    ]);
    assert.deepEqual(new Set(await page.locator("#figures [id]").allTextContents()), new Set("–"));
  });

  it("dims the old figures while it waits for new ones", async () => {
    const { page } = app;
    const opacity = () =>
      page.$eval("#figures", async (figures) => {
        await Promise.all(figures.getAnimations().map(({ finished }) => finished));
        return Number(getComputedStyle(figures).opacity);
      });
    const release = await holdRequests(page, "/api/plan");
    await page.getByLabel("Years").fill("1");
    assert.ok((await opacity()) < 0.5);
    release();
    await expectFigures({ "total-links": "1,200,000,000" });
    assert.equal(await opacity(), 1);
  });

  it("offers to try again after a failed request, and only then", async () => {
    const { page } = app;
    const retry = page.getByRole("button", { name: "Try again" });
    await page.route("**/api/plan", (route) => route.abort(), { times: 1 });
    await page.getByLabel("Years").fill("1");
    await waitForText(page, "#plan > .problem", /does not answer/);
    await retry.click();
    await expectFigures({ "total-links": "1,200,000,000" });
    assert.equal(await retry.count(), 0);
  });

  it("drops the message of an edited field at once, and keeps the others", async () => {
    const { page } = app;
    await enter("", "soon", "base62", "7");
    await waitUntilIdle(page);
    await holdRequests(page, "/api/plan");
    await page.getByLabel("Years").fill("1");
    assert.deepEqual(await page.locator(".problem:not(:empty)").allInnerTexts(), [
      "Enter a number.",
    ]);
  });

  it("keeps its longest figures inside their boxes on a phone", async () => {
    for (const values of [
      ["1 trillion", "80", "base36", "9"],
      ["1", "1", "base62", "32"],
    ]) {
      await enter(...values);
      await waitUntilIdle(app.page);
      await assertFitsPhone(app.page);
    }
  });

  it("follows the keyboard, and shows an error beside its field", async () => {
    const { page } = app;
    await tabTo(page, "#length");
    await page.keyboard.press("ArrowUp");
    await expectFigures({ "next-collision": "0.0027%" });
    await page.keyboard.press("Control+A");
    await page.keyboard.type("99\n");
    await waitForText(
      page,
      "#length[aria-invalid] + .problem",
      "That is more than the limit of 32.",
    );
    assert.equal(await page.textContent("#codes"), "–");
  });
});
