import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { format, parseModule } from "../../src/index.js";
import { targetOf } from "../../src/targets/architectures.js";
import { ownArch, toolkitNamed, TOOLKITS } from "../../src/targets/toolkits.js";
import { ptxFixtures, readFixture } from "../../test/support/fixtures.js";
import { assemble, ptxasRelease, releaseOf } from "./assemble.js";
import { compareLink } from "./compare-link.js";
import { compareShared } from "./compare-shared.js";
import { compare, compareBuilt, type Outcome } from "./compare.js";
import { generateCall, generateVariables } from "./generate-calls.js";
import { generateLink } from "./generate-link.js";
import { generateShared } from "./generate-shared.js";
import { generateCase } from "./generate.js";

// Holds the product against the ptxas and nvlink on the PATH. See CONTRIBUTING.md.

const { values } = parseArgs({
  options: {
    count: { type: "string", default: "2000" },
    seed: { type: "string", default: "1" },
    only: { type: "string" },
    jobs: { type: "string", default: String(availableParallelism()) },
  },
});
const cuda = ptxasRelease() ?? stop("There is no ptxas on the PATH.");
if (!TOOLKITS.some((known) => known.cuda === cuda)) {
  stop(`CUDA ${cuda} is not in src/targets/toolkits.ts yet. Add it first.`);
}
const toolkit = toolkitNamed(cuda);

const GENERATORS: Readonly<Record<string, (seed: number, lane: number) => Promise<Outcome>>> = {
  headers: (seed, lane) => compare(generateCase(seed, toolkit), cuda, lane),
  calls: (seed, lane) => compare(generateCall(seed, toolkit), cuda, lane),
  variables: (seed, lane) => compare(generateVariables(seed, toolkit), cuda, lane),
  built: (seed, lane) => compareBuilt(generateCase(seed, toolkit), cuda, lane),
  shared: (seed, lane) => compareShared(generateShared(seed, toolkit), cuda, lane),
  links: (seed, lane) => compareLink(generateLink(seed, toolkit), cuda, lane),
};
const PARTS = ["format", ...Object.keys(GENERATORS)];
const parts = values.only?.split(",") ?? PARTS;
if (parts.some((part) => !PARTS.includes(part))) stop(`--only takes some of ${PARTS.join()}.`);
if (!(Number(values.jobs) >= 1 && Number(values.count) >= 1 && Number(values.seed) >= 0)) {
  stop("--jobs and --count take a number from 1, and --seed from 0.");
}
if (parts.includes("links") && releaseOf("nvlink") !== cuda) {
  stop(`There is no nvlink ${cuda} on the PATH. Add it, or leave out links with --only.`);
}

const tally = new Map<string, number>();
for (const part of parts) {
  const check = GENERATORS[part];
  await (check ? checkSeeds(part, check) : checkFormat());
  console.log(`CUDA ${cuda}, ${part}${check ? `, ${values.count} from seed ${values.seed}` : ""}:`);
  for (const [verdict, count] of [...tally].sort(([, a], [, b]) => b - a)) {
    console.log(`${String(count).padStart(8)}  ${verdict}`);
  }
  tally.clear();
}

function stop(message: string): never {
  console.error(message);
  process.exit(2);
}

function record({ verdict, disagreement }: Outcome, name: string): void {
  tally.set(verdict, (tally.get(verdict) ?? 0) + 1);
  if (!disagreement) return;
  console.log(`--- ${name}: ${disagreement}`);
  process.exitCode = 1;
}

async function checkSeeds(part: string, check: (typeof GENERATORS)[string]): Promise<void> {
  let seed = Number(values.seed);
  const end = seed + Number(values.count);
  await Promise.all(
    Array.from({ length: Number(values.jobs) }, async (_, lane) => {
      while (seed < end) {
        const current = seed++;
        record(await check(current, lane), `${part}, seed ${current}`);
      }
    }),
  );
}

async function checkFormat(): Promise<void> {
  for (const file of ptxFixtures()) {
    const text = readFixture(file);
    const target = targetOf(parseModule(text))?.arch;
    // The cubin of a debug build holds the text itself.
    if (!target || /^\s*\.(?:loc|section)\b/m.test(text)) continue;
    const flags = [`-arch=${ownArch(target, toolkit).toNvccArch()}`, "-c"];
    const before = await assemble(text, flags);
    if (!before.cubin) continue;
    const same = (await assemble(format(text), flags)).cubin?.equals(before.cubin);
    record(
      same
        ? { verdict: "fixtures with the same cubin after format" }
        : { verdict: "DISAGREE", disagreement: "format changes the cubin" },
      file,
    );
  }
}
