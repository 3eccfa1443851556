import type { ModuleTree } from "../../syntax/ast.js";
import { compareVersions } from "../../syntax/version.js";
import { currentBase, familyOf, targetMismatch, targetOf } from "../../targets/architectures.js";
import { GpuArch } from "../../targets/gpu-arch.js";
import { describeGpu, type Gpu } from "../../targets/gpus.js";
import { error, type Diagnostic } from "../../text/diagnostic.js";
import { listed } from "../../text/phrase.js";
import type { Span } from "../../text/span.js";
import { featuresOfModule, type FeatureUse } from "./requirements.js";

/** What code is meant for: an architecture, taken literally, or a GPU, which also runs `a` code. */
export type Destination = GpuArch | Gpu;

/** The rules that this file reports. src/lint/rules/arch/ explains each. */
export const ARCH_RULES = {
  isaTooOld: "arch/isa-too-old",
  targetTooOld: "arch/target-too-old",
  incompatibleTarget: "arch/incompatible-target",
} as const;

/** The features that are newer than the module's own `.version` or `.target`. */
export function gateErrors(module: ModuleTree): Diagnostic[] {
  const uses = featuresOfModule(module);
  return [...isaErrors(module, uses), ...smErrors(module, uses)].map(([found]) => found);
}

type GateError = readonly [Diagnostic, FeatureUse];

export function isaErrors({ version }: ModuleTree, uses: readonly FeatureUse[]): GateError[] {
  const needed = [...new Set(uses.map(({ gate }) => gate.isa))];
  const newer = needed.filter((isa) => version && compareVersions(isa, version.isa) > 0);
  return uses
    .filter(({ gate }) => newer.includes(gate.isa))
    .map((use) => {
      const message = `${named(use.feature)} needs PTX ISA ${use.gate.isa}; this module is \`.version ${version!.isa}\`. Raise \`.version\` to ${use.gate.isa}.`;
      return [error(ARCH_RULES.isaTooOld, message, use.span), use];
    });
}

export function smErrors(module: ModuleTree, uses: readonly FeatureUse[]): GateError[] {
  const target = targetOf(module);
  const rest = `this module targets ${target?.name}. Raise \`.target\`, or remove it.`;
  return target ? errorsOn(target.arch, uses, rest) : [];
}

function errorsOn(arch: GpuArch, uses: readonly FeatureUse[], rest: string): GateError[] {
  return uses
    .filter(({ gate }) => gate.sm && gate.sm > arch.base)
    .map((use) => {
      const message = `${named(use.feature)} needs sm_${use.gate.sm}; ${rest}`;
      return [error(ARCH_RULES.targetTooOld, message, use.span), use];
    });
}

function named(feature: string): string {
  return feature.startsWith(".") ? `\`${feature}\`` : feature;
}

export function targetErrors(module: ModuleTree, to: Destination): Diagnostic[] {
  const target = targetOf(module);
  return target
    ? targetError(target.arch, to, target.span)
    : missingFeatures(featuresOfModule(module), to);
}

export function missingFeatures(uses: readonly FeatureUse[], to: Destination): Diagnostic[] {
  const rest = `${describeDestination(to)} does not have it. Remove it, or use a newer GPU.`;
  return errorsOn(archOf(to), uses, rest).map(([found]) => found);
}

export function targetError(target: GpuArch, to: Destination, span?: Span): Diagnostic[] {
  const limit = targetLimit(target, to);
  if (!limit) return [];
  const arch = archOf(to);
  const verb = to instanceof GpuArch ? "assemble for" : "load on";
  const advice =
    targetMismatch(target, arch) === "no suffix"
      ? `Assemble for sm_${arch.base}a`
      : `Build for sm_${arch.base} too`;
  return [
    error(
      ARCH_RULES.incompatibleTarget,
      `\`.target ${target.toNvccArch()}\` ${limit}, so it does not ${verb} ${describeDestination(to)}. ${advice}.`,
      span,
    ),
  ];
}

/** What a `.target` is limited to, if that leaves the destination out. */
export function targetLimit(target: GpuArch, to: Destination): string | undefined {
  const mismatch = targetMismatch(target, archOf(to));
  if (!mismatch) return undefined;
  if (mismatch === "no suffix") return "needs the `a` suffix";
  if (!target.suffix) return `needs sm_${target.base} or newer`;
  const reached =
    target.suffix === "a"
      ? [currentBase(target)]
      : familyOf(target).filter((sm) => sm >= target.base);
  return `is for ${listed(reached.map((sm) => `sm_${sm}`))} only`;
}

export function archOf(to: Destination): GpuArch {
  return to instanceof GpuArch ? to : GpuArch.autoSuffix(to.sm);
}

export function describeDestination(to: Destination): string {
  return to instanceof GpuArch ? to.toNvccArch() : describeGpu(to);
}
