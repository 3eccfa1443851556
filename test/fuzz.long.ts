import fc from "fast-check";
import { expect, test } from "vitest";
import { ptxFixtures, readFixture } from "./support/fixtures.js";
import { checkInvariants, fuzzCorpus, mutate } from "./support/text-fuzzer.js";
import { SEEDED } from "./support/arbitraries.js";

test("mutations of the fixtures keep every invariant", async () => {
  const corpus = fuzzCorpus();
  for (let seed = 1; seed <= 2000; seed++) {
    await expect(
      checkInvariants(mutate(corpus, seed), seed),
      `seed ${seed}`,
    ).resolves.toBeUndefined();
  }
});

test("any splice into a whole fixture keeps every invariant", async () => {
  const splices = fc.tuple(
    fc.constantFrom(...ptxFixtures()),
    fc.nat(),
    fc.nat(20),
    fc.string({ unit: "binary", maxLength: 4 }),
  );
  await fc.assert(
    fc.asyncProperty(splices, ([path, place, removed, inserted]) => {
      const text = readFixture(path);
      const at = place % text.length;
      return checkInvariants(text.slice(0, at) + inserted + text.slice(at + removed), place);
    }),
    { ...SEEDED, numRuns: 300 },
  );
});
