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

const BASE62 = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
const cellOf = (code) => BASE62.indexOf(code[0]) * 62 + BASE62.indexOf(code[1]);

describe("the birthday grid", () => {
  const app = usePage({ withGrid: true });

  const press = (name) => app.page.getByRole("button", { name, exact: true }).click();
  const cells = (kind) =>
    app.page.$$eval(
      "#grid rect",
      (all, kind) => all.flatMap((cell, at) => (cell.classList.contains(kind) ? [at] : [])),
      kind,
    );

  /** Gives the codes that the server drew for the run that `start` begins. */
  async function codesOfRun(start) {
    const [response] = await Promise.all([app.page.waitForResponse("**/api/run"), start()]);
    return (await response.json()).draws.map(({ code }) => code);
  }

  it("starts with 3,844 empty cells and even odds at 74", async () => {
    assert.equal(await app.page.locator("#grid rect").count(), 3844);
    assert.deepEqual(await cells("taken"), []);
    assert.equal(await app.page.textContent("#curve text.even"), "even odds at 74");
  });

  it("draws one code into its cell, and resets", async () => {
    await press("Draw one");
    await waitForText(app.page, "#drawn", "1");
    assert.deepEqual(await cells("taken"), [cellOf(await app.page.textContent("#last-code"))]);
    await press("Reset");
    await waitForText(app.page, "#drawn", "0");
    assert.deepEqual(await cells("taken"), []);
    assert.equal(await app.page.locator("#grid .ring").count(), 0);
  });

  it("stays empty after a Reset that overtakes a Run", async () => {
    const release = await holdRequests(app.page, "/api/run");
    for (const name of ["Reset", "Run", "Reset"]) await press(name);
    release();
    await waitUntilIdle(app.page);
    assert.equal(await app.page.textContent("#run"), "Run");
    assert.deepEqual(await cells("taken"), []);
  });

  it("empties when the strategy changes while the server is down", async () => {
    await press("Draw one");
    await waitForText(app.page, "#drawn", "1");
    await app.page.context().setOffline(true);
    await app.page.getByLabel("Hash").check();
    await waitForText(app.page, "#birthday > .problem", /does not answer/);
    assert.equal(await app.page.textContent("#drawn"), "0");
    assert.deepEqual(await cells("taken"), []);
  });

  async function assertStopsAtFirstCollision(codes) {
    const { page } = app;
    const first = codes.findIndex((code, at) => codes.indexOf(code) < at) + 1;
    await waitForText(page, "#verdict", new RegExp(`^Draw ${first} gave “${codes[first - 1]}”`));
    assert.equal(await page.textContent("#run"), "Run");
    assert.equal(await page.textContent("#drawn"), String(first));
    assert.equal((await cells("taken")).length, first - 1);
    assert.deepEqual(await cells("collision"), [cellOf(codes[first - 1])]);

    assert.equal(await page.textContent("#curve text.first"), `first collision at ${first}`);
    const x = async (mark) => Number(await page.getAttribute(`#curve circle.${mark}`, "cx"));
    assert.equal(Math.sign((await x("first")) - (await x("even"))), Math.sign(first - 74));
  }

  it("draws hashes until the first collision, and then starts a new run", async () => {
    const codes = await codesOfRun(() => app.page.getByLabel("Hash").check());
    await press("Until a collision");
    await assertStopsAtFirstCollision(codes);
    await assertStopsAtFirstCollision(await codesOfRun(() => press("Until a collision")));
  });

  it("runs, pauses, counts every collision, and fits a phone", async () => {
    const codes = await codesOfRun(() => press("Reset"));
    await tabTo(app.page, "#run");
    await app.page.keyboard.press("Enter");
    await waitForText(app.page, "#run", "Pause");
    await app.page.keyboard.press("Enter");
    await waitForText(app.page, "#run", "Run");
    assert.notEqual(await app.page.textContent("#drawn"), "3,844");
    await app.page.keyboard.press("Enter");
    await waitForText(app.page, "#drawn", "3,844");

    const distinct = new Set(codes).size;
    assert.equal((await cells("taken")).length, distinct);
    assert.equal(await app.page.textContent("#collisions"), (3844 - distinct).toLocaleString("en"));
    await assertFitsPhone(app.page);
  });

  it("fills every cell once with the counter, by keyboard alone", async () => {
    const { page } = app;
    await tabTo(page, "[value=random]");
    await page.keyboard.press("ArrowRight");
    await page.keyboard.press("ArrowRight");
    await tabTo(page, "#draw-one");
    for (const code of ["00", "01"]) {
      await page.keyboard.press("Space");
      await waitForText(page, "#last-code", code);
    }
    await tabTo(page, "#until-collision");
    await page.keyboard.press("Enter");
    await waitForText(page, "#verdict", /never collides/);
    assert.equal((await cells("taken")).length, 3844);
    assert.deepEqual(await cells("collision"), []);
  });
});
