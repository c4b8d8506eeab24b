import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { tabTo, usePage, waitForText } from "./support.js";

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

  it("shows tiny odds as tiny, and a full space as certain", async () => {
    await enter("1", "1", "base62", "32");
    await expectFigures({ codes: "2.3 × 10⁵⁷", "next-collision": "5.3 × 10⁻⁵⁵%" });
    await enter("1000", "1", "base62", "2");
    await expectFigures({ codes: "3,844", "next-collision": "100%" });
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
      "Enter a number above 0, up to 32.",
    );
    assert.equal(await page.getAttribute("#figures", "class"), "stale");
  });
});
