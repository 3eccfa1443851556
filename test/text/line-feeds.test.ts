import fc from "fast-check";
import { expect, test } from "vitest";
import { countLineFeeds, countLineFeedsInAscii } from "../../src/text/line-feeds.js";
import { SEEDED } from "../support/arbitraries.js";

test("line feeds are counted in text and in bytes, from any offset", () => {
  const text = fc.array(fc.constantFrom("\n", "\t", "\x0b", "*", "\x7f", "\0"), { maxLength: 200 });
  fc.assert(
    fc.property(text, fc.constantFrom(1, 3000), fc.nat(7), (units, times, from) => {
      const bytes = Buffer.from(units.join("").repeat(times)).subarray(from);
      const count = bytes.toString().split("\n").length - 1;
      expect([countLineFeedsInAscii(bytes), countLineFeeds(bytes.toString())]).toEqual([
        count,
        count,
      ]);
    }),
    SEEDED,
  );
});
