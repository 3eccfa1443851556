import { parseArgs } from "node:util";
import { checkBinary } from "../../test/support/binary-invariants.js";
import { mutateBinary } from "../../test/support/binary-mutations.js";

// Builds damaged binaries at random and holds the queries to their invariants. The tests do the
// first seeds.

/** No input has more than 100 kB, so more than these is a hang or a huge allocation. */
const MOST = { milliseconds: 5000, megabytes: 400 } as const;

const { values } = parseArgs({
  options: { count: { type: "string", default: "100000" }, seed: { type: "string", default: "1" } },
});
const byFormat = new Map<string, number>();
let [done, failures, slowest] = [0, 0, 0];
let mostMemory: number = MOST.megabytes;
const peak = (): number => Math.round(process.resourceUsage().maxRSS / 1024);

function summarize(): void {
  console.log(
    `${done} inputs from seed ${values.seed}: ${failures} failed; the slowest took ${Math.round(slowest)} ms; peak memory ${peak()} MB`,
  );
}

for (let seed = Number(values.seed); done < Number(values.count); seed++) {
  const input = mutateBinary(seed);
  for (const format of new Set(input.layers)) byFormat.set(format, (byFormat.get(format) ?? 0) + 1);
  const started = performance.now();
  try {
    await checkBinary(input, seed);
    const took = performance.now() - started;
    slowest = Math.max(slowest, took);
    if (took > MOST.milliseconds) throw new Error(`it took ${Math.round(took)} ms`);
    // Asking is slow, so the cause may be any of the last hundred seeds.
    if (done % 100 === 99 && peak() > mostMemory) {
      throw new Error(`memory rose to ${(mostMemory = peak())} MB`);
    }
  } catch (failure) {
    const cause = failure instanceof Error ? failure.stack : failure;
    if (++failures <= 20) {
      console.log(`--- seed ${seed} (${input.layers.join(", ")}): ${String(cause).slice(0, 600)}`);
    }
    process.exitCode = 1;
  }
  if (++done % 10_000 === 0) summarize();
  // Lets the engine free the memory of the decoders.
  if (done % 100 === 0) await new Promise(setImmediate);
}
if (done % 10_000 !== 0) summarize();
for (const [format, count] of byFormat) console.log(`${String(count).padStart(8)}  ${format}`);
