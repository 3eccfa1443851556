import { Bodies } from "../analysis/module/bodies.js";
import {
  gateErrors,
  missingFeatures,
  targetErrors,
  type Destination,
} from "../analysis/module/compatibility.js";
import { changesBetween } from "../analysis/diff/diff.js";
import { type Fatbin, packageOf } from "../model/package.js";
import {
  featuresOfHeader,
  requirements,
  type Requirements,
} from "../analysis/module/requirements.js";
import { contentsOfModule } from "../input/contents.js";
import { fatbinsOfModule, labelOf } from "../input/text.js";
import { describeChange, type InterfaceChange } from "../report/sentences/changes.js";
import type { FunctionHeader, PtxModule } from "../syntax/ast.js";
import { GpuArch, toArch } from "../targets/gpu-arch.js";
import { smOfProduct } from "../targets/gpu-names.js";
import { toGpu, type Target } from "../targets/target.js";
import { isRecord, requireArgument } from "../text/argument.js";
import type { Diagnostic } from "../text/diagnostic.js";
import { isHeader, isModule, toSourceModule } from "./modules.js";

type Modules = PtxModule | readonly PtxModule[];

/** The lowest `.version` and `sm` that a header needs, or a module with its own `.target`. */
export function requirementsOf(subject: FunctionHeader | PtxModule): Requirements {
  requireSubject(subject);
  return requirements(subject);
}

/**
 * Why a header or module does not assemble for an architecture, or load on a device: its target,
 * and the features that it uses. It does not lint: `query.compat` does. A number such as "9.0" is
 * an architecture, and a product name such as "H100" is a device.
 */
export function checkCompatibility(
  subject: FunctionHeader | PtxModule,
  destination: GpuArch | Target | string,
): Diagnostic[] {
  requireSubject(subject);
  const to = toDestination(destination);
  if (isModule(subject)) return [...gateErrors(subject), ...targetErrors(subject, to)];
  return missingFeatures(featuresOfHeader(subject, true), to);
}

/**
 * What changed for the callers of a file's kernels. Each side is a module, or all the modules of a
 * file. It does not lint them: `query.diff` does.
 */
export function diffModules(
  before: Modules,
  after: Modules,
  arch?: GpuArch | string,
): InterfaceChange[] {
  return changesBetween(
    packageOf(fatbinsIn("before", before)),
    packageOf(fatbinsIn("after", after)),
    arch === undefined ? undefined : toArch(arch),
  ).map(describeChange);
}

function fatbinsIn(argument: string, modules: Modules): Fatbin[] {
  const list = [modules].flat();
  requireArgument(list.length > 0, argument, "a module, or a list of at least one", modules);
  return list.flatMap((each) => {
    const module = toSourceModule(each, argument);
    const contents = contentsOfModule(module, new Bodies(module), gateErrors(module), {});
    return fatbinsOfModule(module, undefined, { ...labelOf(module), state: "opened", contents });
  });
}

function requireSubject(subject: unknown): void {
  requireArgument(
    isModule(subject) || isHeader(subject),
    "subject",
    "a header or a module",
    subject,
  );
}

function toDestination(destination: GpuArch | Target | string): Destination {
  if (typeof destination === "string") {
    const isProduct =
      !/^\s*(?:sm|compute|\d+\.?\d[af]?\s*$)/i.test(destination) && smOfProduct(destination);
    return isProduct ? toGpu(destination) : GpuArch.parseExact(destination);
  }
  return isRecord(destination) && "capability" in destination
    ? toGpu(destination as Target)
    : toArch(destination as GpuArch, "destination");
}
