import { archOf, cubinServes, reachOf } from "../analysis/compatibility.js";
import { kernelsOf, type Kernel } from "../analysis/kernels.js";
import { CUBIN_ASSUMED } from "../analysis/launch-checks.js";
import { FileReach } from "../analysis/reach.js";
import { refusalsOf } from "../lint/engine.js";
import { FileReport, MAX_SHOWN } from "../report/file-report.js";
import { shortenName } from "../report/names.js";
import { losesText } from "../syntax/syntax-fault.js";
import { toArch } from "../targets/gpu-arch.js";
import { Target } from "../targets/target.js";
import { error, locate, warning, type Diagnostic } from "../text/diagnostic.js";
import { listed, quote } from "../text/phrase.js";
import { demangle } from "./demangle.js";
import { KernelPattern } from "./kernel-pattern.js";
import { forEachModule } from "./read.js";
import { Failure } from "./status.js";
import { noteDiagnostics } from "./terminal.js";

interface Choice {
  readonly kernel: Kernel;
  /** Why ptxas refuses the kernel's module, or why the GPU would run other code. */
  readonly caveats: readonly Diagnostic[];
}

/** The one kernel meant. Of its copies in a dump, the one that the driver would take. */
export async function chooseKernel(
  file: string,
  name: string | undefined,
  target: Target,
): Promise<Choice> {
  const pattern = new KernelPattern(name);
  const report = new FileReport(file);
  const reach = new FileReach();
  const choices: Choice[] = [];
  await forEachModule(file, (module) => {
    report.addReadingFaults(module, losesText);
    reach.add(module, false);
    const kernels = kernelsOf(module, archOf(target)).filter((kernel) =>
      pattern.matches(kernel.name),
    );
    if (kernels.length === 0) return;
    const refusals = locate(module, refusalsOf(module)).slice(0, MAX_SHOWN);
    const reasons = refusals.map(({ rule, message, line }) =>
      error(rule, `the module does not load: on line ${line}, ${message}`),
    );
    for (const kernel of kernels) choices.push({ kernel, caveats: reasons });
  });
  // A fault may be why the kernel is missing.
  if (choices.length === 0) noteDiagnostics(report);
  pattern.requireMatch();

  const names = [...new Set(choices.map(({ kernel }) => kernel.name))];
  if (names.length > 1) {
    const some = names.slice(0, 5).map((other) => quote(shortenName(demangle(other), 60)));
    throw new Failure(
      `${names.length} kernels could be meant: ${listed(names.length > 5 ? [...some, "more"] : some)}. Name one with --kernel.`,
    );
  }
  const baseOf = ({ kernel }: Choice): number => (kernel.target ? toArch(kernel.target).base : 0);
  const byTarget = choices.sort((a, b) => baseOf(a) - baseOf(b));
  const loadable = byTarget.findLast(
    ({ kernel }) => kernel.target && !reachOf(toArch(kernel.target), target),
  );
  if (loadable || ![...reach.cubins.keys()].some((cubin) => cubinServes(cubin, target))) {
    return loadable ?? byTarget[0]!;
  }
  const { kernel } = byTarget[0]!;
  const message = `the dump has no PTX of this kernel for this GPU, only cubins. This assumes that one of them has the kernel, with the header that it has for ${kernel.target}.`;
  return {
    kernel: { ...kernel, target: null },
    caveats: [warning(CUBIN_ASSUMED.id, message)],
  };
}
