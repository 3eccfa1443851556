import { parseArgs } from "node:util";
import { checkInvariants, fuzzCorpus, mutate } from "../../test/support/text-fuzzer.js";

// Mutates the fixtures at random and holds the library to its invariants. The tests do the first
// seeds.

const { values } = parseArgs({
  options: { count: { type: "string", default: "100000" }, seed: { type: "string", default: "1" } },
});
const corpus = fuzzCorpus();
let [failures, slowest] = [0, 0];
for (let seed = Number(values.seed), end = seed + Number(values.count); seed < end; seed++) {
  const text = mutate(corpus, seed);
  const started = performance.now();
  await checkInvariants(text, seed).catch((failure: unknown) => {
    if (++failures <= 10) {
      console.log(`--- seed ${seed}: ${String(failure).slice(0, 1000)}\n${JSON.stringify(text)}`);
    }
    process.exitCode = 1;
  });
  slowest = Math.max(slowest, performance.now() - started);
}
console.log(
  `${values.count} inputs from seed ${values.seed}: ${failures} failed; the slowest took ${Math.round(slowest)} ms`,
);
