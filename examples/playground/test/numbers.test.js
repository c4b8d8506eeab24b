import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { readPositiveNumber } from "../dist/server/numbers.js";

const WHOLE = { most: 1e12, whole: true };
const DECIMAL = { most: 1000, whole: false };

describe("typed numbers", () => {
  it("are read as they were meant", () => {
    for (const [limits, meant, ...spellings] of [
      [WHOLE, 1e8, "100 million", "100 Millions", "100M", "0.1bn", "1e8", "100,000,000"],
      [WHOLE, 1e8, "100 000 000", "100\u202f000\u00a0000", "100.000.000", "100'000'000"],
      [WHOLE, 1e9, "100,000,0000", "1000,000,000", "100 000 0000"],
      [WHOLE, 1e7, "100,000,00", "100,00,000", "1,00,00,000"],
      [WHOLE, 1e5, "100.000", "100,000", "100,000,", "100,000.00", "100k", "１０００００"],
      [WHOLE, 1.1e6, "1.1 million", "1,1 million"],
      [DECIMAL, 2.5, "2,5", "2.5", "2,50", "2.5000", "+2.5"],
      [DECIMAL, 0.125, "0,125", ".125"],
      [DECIMAL, 2, "2.", "2,", "2.0"],
    ]) {
      for (const typed of spellings) assert.equal(readPositiveNumber(typed, limits), meant, typed);
    }
  });

  it("get a sentence with the true cause otherwise", () => {
    for (const [limits, sentence, ...spellings] of [
      [WHOLE, /^Enter a number\.$/, ""],
      [WHOLE, /not a number/, "many", "100 mil", "0x10", "Infinity", "1/2", ","],
      [WHOLE, /too long/, "1".repeat(101)],
      [WHOLE, /is zero/, "0", "00,000,000", ",000,000"],
      [WHOLE, /is negative/, "-1"],
      [WHOLE, /limit of 1,000,000,000,000\./, "2 trillion", "1e999"],
      [WHOLE, /reads as 2\.5\. Enter a whole number/, "2,5", "2.5"],
      [DECIMAL, /not grouped in threes/, "2 5", "2,,5", "1.2.3", "2,.5"],
    ]) {
      for (const typed of spellings) {
        assert.match(String(readPositiveNumber(typed, limits)), sentence, typed);
      }
    }
  });

  it("get advice that leads to each number they could mean, if there are two", () => {
    for (const [limits, typed, ...meanings] of [
      [WHOLE, "1.234 million", 1_234_000, 1_234_000_000],
      [WHOLE, "1,500k", 1500, 1_500_000],
      [WHOLE, "2.125e6", 2_125_000, 2_125_000_000],
      [WHOLE, "100,00", 100, 10_000],
      [WHOLE, "100,0000", 100, 1_000_000],
      [DECIMAL, "1.000", 1, 1000],
      [{ most: 1e4, whole: false }, "1,125", 1.125, 1125],
    ]) {
      const advice = String(readPositiveNumber(typed, limits));
      const [, ...offers] =
        /two ways\. Enter (\S+) or (\S+)\.$/.exec(advice) ?? assert.fail(advice);
      const readings = offers.map((offer) => readPositiveNumber(offer, limits));
      assert.deepEqual(readings, meanings, typed);
    }
  });
});
