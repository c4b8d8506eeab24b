import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { launchFirefox, usePlayground, waitForText } from "./support.js";

describe("Firefox", () => {
  const app = usePlayground();

  it("passes on what is typed in each number field", async (test) => {
    const browser = await launchFirefox();
    test.after(() => browser.close());
    const page = await browser.newPage();
    await page.goto(app.origin);
    async function retype(selector, text) {
      await page.locator(selector).selectText();
      await page.keyboard.type(text);
    }

    await retype("#links-a-month", "100.000");
    await retype("#years", "2,5");
    await waitForText(page, "#total-links", "3,000,000");
    await retype("#links-a-month", "100 million");
    await waitForText(page, "#total-links", "3,000,000,000");
    await page.press("#length", "ArrowUp");
    await waitForText(page, "#codes", "218,340,105,584,896");
    await retype("#length", "7x");
    await waitForText(page, "#length-problem", /not a number/);
    assert.equal(await page.textContent("#total-links"), "–");
  });
});
