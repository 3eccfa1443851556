import { isDeepStrictEqual } from "node:util";
import { readCubin } from "../../src/binary/cubin.js";
import { buildModule, kernelsOf, lint, normalize, parseModule } from "../../src/index.js";
import { isAssemblerError } from "../../src/lint/rules.js";
import type { KernelDefinition } from "../../src/model/kernel.js";
import { compareVersions } from "../../src/syntax/version.js";
import { assemble, crashed, type Assembly } from "./assemble.js";
import type { Case } from "./generate.js";

/** The warnings that are ours alone, and that ptxas need not share. */
const OWN_WARNINGS = /^launch\/|repeated-directive|narrow-type|local-maxnreg-over-budget/;

/** What ptxas says of things other than headers. */
const OTHER_WARNINGS = /address_size of 32 bits|debug|module scoped|Unresolved extern variable/;

/** Where ptxas is not copied. docs/accuracy.md has each. */
const ACCIDENTS: Readonly<
  Record<string, (ptx: string, assembly: Assembly, cuda: string) => boolean>
> = {
  "parameters that do not fit beside .abi_preserve": (ptx, assembly) =>
    ptx.includes(".abi_preserve ") &&
    (crashed(assembly) || /(?:Parameter|Return value) register/i.test(assembly.messages)),
  "a crash on .local_maxnreg or .unified": (ptx, assembly) =>
    /\.(?:local_maxnreg|unified) /.test(ptx) && crashed(assembly),
  "a crash on a call that returns a large array": (ptx, assembly) =>
    /\.func \([^)]*\[\d+\]\)[^]*\bcall\b/.test(ptx) && crashed(assembly),
  "sm_88 under an older ISA, on 13.0": (ptx, { cubin }, cuda) =>
    !!cubin && cuda === "13.0" && /\.version [78][^]*_88 /.test(ptx),
  "arrays of opaque types before 13.1": (ptx, { cubin, messages }, cuda) =>
    (!!cubin || messages.includes("parameter space")) &&
    compareVersions(cuda, "13.1") < 0 &&
    /(?:tex|surf|sampler)ref[^,)]*\[/.test(ptx),
  "a type newer than the toolkit, where types are not judged": (_, { messages }) =>
    messages.includes("near '.s2f6x2'"),
};

export interface Outcome {
  /** What the summary counts it as. */
  readonly verdict: string;
  readonly disagreement?: string;
}

export async function compare({ ptx, arch }: Case, cuda: string, lane: number): Promise<Outcome> {
  const diagnostics = lint(ptx, { arch, cuda });
  const refused = diagnostics.some(isAssemblerError);
  const whole = await assemble(ptx, [`-arch=${arch}`], lane);
  // What only separate compilation takes, such as `.unified`, is judged with it.
  const separate = !refused && whole.messages.includes("--compile-only");
  const assembly = separate ? await assemble(ptx, [`-arch=${arch}`, "-c"], lane) : whole;
  const { cubin, messages } = assembly;
  const disagree = (what: string): Outcome => {
    const accident = Object.entries(ACCIDENTS).find(([, applies]) => applies(ptx, assembly, cuda));
    if (accident) return { verdict: `accident: ${accident[0]}` };
    const ours = diagnostics.map(({ rule, message }) => `${rule}: ${message}\n`).join("");
    return { verdict: "DISAGREE", disagreement: `${what}, for ${arch}\n${ptx}${messages}${ours}` };
  };

  if (refused !== !cubin) return disagree("the verdict");
  if (separate) return { verdict: "accepted by both, with -c" };
  if (!cubin) return { verdict: "refused by both" };

  const warned = messages
    .split("\n")
    .some((line) => line.includes("warning") && !OTHER_WARNINGS.test(line));
  if (
    warned ? diagnostics.length === 0 : diagnostics.some(({ rule }) => !OWN_WARNINGS.test(rule))
  ) {
    return disagree("the warnings");
  }
  for (const kernel of kernelsOf(parseModule(ptx), arch)) {
    const read = await readCubin(cubin).catch(String);
    if (typeof read === "string") return disagree(read);
    const params = kernel.params
      .filter(({ size, hidden }) => size > 0 && !hidden)
      .map(({ offset, size }) => [offset, size]);
    const ours = { registerBudget: kernel.registerBudget, paramBytes: kernel.paramBytes, params };
    const recorded = read.kernels.filter(({ name }) => name === kernel.name).map(recordedOf)[0];
    if (!isDeepStrictEqual(ours, recorded)) {
      return disagree(`${JSON.stringify(ours)} against the cubin's ${JSON.stringify(recorded)}`);
    }
  }
  return { verdict: warned ? "warned of by both" : "accepted by both" };
}

/** The headers of a valid module, built into one with the lowest ISA, must assemble too. */
export async function compareBuilt(
  { ptx, arch }: Case,
  cuda: string,
  lane: number,
): Promise<Outcome> {
  const { functions, targets, aliases } = parseModule(ptx);
  const isPlain = targets.length === 1 && aliases.length === 0;
  if (!isPlain || lint(ptx, { arch, cuda }).some(isAssemblerError)) {
    return { verdict: "not valid, or with more than headers" };
  }
  const { source } = buildModule({
    target: targets[0]!.name,
    functions: functions.map(({ header, body }) => ({
      header: normalize(header),
      body: body && "ret;",
    })),
  });
  const outcome = await compare({ ptx: source, arch }, cuda, lane);
  return outcome.verdict === "refused by both"
    ? { verdict: "DISAGREE", disagreement: `the built module is refused\n${source}` }
    : outcome;
}

function recordedOf({ compiled, params }: KernelDefinition): object {
  const places = params.flatMap(({ offset, size }) => (size > 0 ? [[offset, size]] : []));
  return {
    registerBudget: compiled!.registerBudget,
    paramBytes: compiled!.paramBytes,
    params: places,
  };
}
