import { anyPattern, COMMENT } from "../../../grammar/lexical.js";
import type { KernelDefinition, ListedKernel, ListedParameter } from "../../model/kernel.js";
import type { Fatbin, KernelCopy, LaunchRecord } from "../../model/package.js";
import {
  isKernel,
  linkageOf,
  type FunctionHeader,
  type Parameter,
  type PtxFunction,
  type SourceModule,
} from "../../syntax/ast.js";
import { findDirective } from "../../syntax/directive.js";
import { GpuArch } from "../../targets/gpu-arch.js";
import { gpuAt, GPUS } from "../../targets/gpus.js";
import { ownArch, toolkitFor } from "../../targets/toolkits.js";
import type { Span } from "../../text/span.js";
import type { Bodies } from "../module/bodies.js";
import { parsePtxasOptions, withOptions } from "../module/ptxas-options.js";
import { boundsInIsa } from "./launch-bounds.js";
import { alignOf, offsetsOf, sizeOf } from "./layout.js";
import { registerBudget } from "./register-budget.js";

export function kernelHeaders(functions: readonly PtxFunction[]): FunctionHeader[] {
  return functions.filter(isKernel).map(({ header }) => header);
}

/** The kernels with these headers. Their names point into the module's text. */
export function definitionsOf(
  module: SourceModule,
  bodies: Bodies,
  headers = kernelHeaders(module.functions),
): KernelDefinition[] {
  const options = parsePtxasOptions(module.ptxasOptions);
  const isOpenCl = module.targets.some(({ name }) => name === "texmode_independent");
  const bodyOf = new Map(module.functions.map(({ header, body }) => [header, body]));
  return headers.map((header) => ({
    name: header.name,
    line: module.text.positionAt(header.span?.start ?? 0).line,
    bounds: withOptions(boundsInIsa(header, module.version?.isa), options),
    params: header.params.map(listedParameter),
    sharedBytes: bodies.sharedBytes(header.name),
    isLocal: linkageOf(header) === undefined,
    takesSharedPointer: takesSharedPointer(header),
    isProbe: header.params.length === 0 && doesNothing(module, bodyOf.get(header)!),
    source: {
      localMaxnreg: findDirective(header, "LocalMaxNReg")?.value,
      maxrregcount: options.maxrregcount,
      usesSetmaxnreg: bodies.usesSetmaxnreg(header.name),
      hasDynamicShared: bodies.hasDynamicShared,
      isOpenCl,
    },
  }));
}

/** A longer body is not searched. */
const MAX_EMPTY_BODY = 1024;
const NO_INSTRUCTION = anyPattern(
  [COMMENT, String.raw`\.loc\b[^\n]*|\.reg\b[^;]*;|[\w$]+:|\s`],
  "g",
);

function doesNothing({ text }: SourceModule, { start, end }: Span): boolean {
  if (end - start > MAX_EMPTY_BODY) return false;
  return /^\{(?:ret;|exit;)?\}$/.test(text.slice(start, end).replace(NO_INSTRUCTION, ""));
}

export function listedParameter(param: Parameter): ListedParameter {
  const { name, type, hidden = false, ptr, pointeeAlign = null, length = null } = param;
  return {
    name,
    type,
    offset: null,
    size: sizeOf(param),
    align: alignOf(param),
    hidden,
    ptr: ptr ? { space: ptr.space ?? null, align: pointeeAlign } : null,
    length,
  };
}

/** A kernel with all its figures. Those of PTX are for `arch`, or else for its own `.target`. */
export function listKernel(
  { definition, image, fatbin }: KernelCopy,
  arch?: GpuArch,
): ListedKernel {
  const { name, line, bounds, sharedBytes, compiled } = definition;
  const own = image.arch?.toNvccArch() ?? null;
  const figures = compiled
    ? {
        arch: own,
        registerBudget: compiled.registerBudget,
        params: definition.params,
        paramBytes: compiled.paramBytes,
      }
    : figuresOn(definition, arch ?? defaultArch(image.arch));
  // Users keep this in golden files, so the order of the keys stays, and new keys go at the end.
  return {
    name,
    line,
    isa: image.isa,
    target: compiled ? null : own,
    arch: figures.arch,
    maxntid: bounds.maxntid,
    reqntid: bounds.reqntid,
    reqnctapercluster: bounds.reqnctapercluster,
    minnctapersm: bounds.minnctapersm,
    maxnreg: bounds.maxnreg,
    maxclusterrank: bounds.maxclusterrank,
    explicitcluster: bounds.explicitcluster,
    blocksareclusters: bounds.blocksareclusters,
    registerBudget: figures.registerBudget,
    params: figures.params,
    paramBytes: figures.paramBytes,
    image: compiled ? "cubin" : "ptx",
    member: fatbin.member,
    registers: compiled?.registers ?? null,
    sharedBytes,
    stackBytes: compiled?.stackBytes ?? null,
    codeBytes: compiled?.codeBytes ?? null,
    spills: compiled?.spills ?? null,
    barriers: compiled?.barriers ?? null,
    dynamicSharedBytes: recordOf(fatbin, name)?.dynamicSharedBytes ?? null,
  };
}

function figuresOn(
  { bounds, params, source }: KernelDefinition,
  arch: GpuArch | undefined,
): Pick<ListedKernel, "arch" | "registerBudget" | "params" | "paramBytes"> {
  const limits = arch && gpuAt(arch.base)?.limits;
  const offsets = offsetsOf(params, arch);
  return {
    arch: arch?.toNvccArch() ?? null,
    registerBudget: limits ? registerBudget(bounds, arch.base, limits, source) : null,
    params: params.map((param, index) => ({ ...param, offset: offsets[index] ?? null })),
    paramBytes: offsets.at(-1) ?? null,
  };
}

/** A target older than every GPU with known limits is laid out for the oldest of those. */
export function defaultArch(target: GpuArch | undefined): GpuArch | undefined {
  if (!target || gpuAt(target.base)?.limits) return target;
  const oldest = GPUS.find(({ limits }) => limits)!.sm;
  return target.base < oldest ? new GpuArch(oldest) : ownArch(target, toolkitFor(target));
}

/** Only PTX has the names and types of parameters. A cubin takes them if the places agree. */
export function withTypes(kernel: ListedKernel, others: readonly ListedKernel[]): ListedKernel {
  if (kernel.image === "ptx") return kernel;
  const typed = others.find(
    (other) => other.image === "ptx" && placesOf(other) === placesOf(kernel),
  );
  return typed ? { ...kernel, params: typed.params } : kernel;
}

/** The offsets and sizes that a cubin would record, as text to compare. */
export function placesOf({ params }: ListedKernel): string {
  return params
    .filter(({ hidden, size }) => !hidden && size > 0)
    .map(({ offset, size }) => `${offset}+${size}`)
    .join();
}

export function recordOf(
  { record }: Pick<Fatbin, "record">,
  kernel: string,
): LaunchRecord | undefined {
  return record?.name === kernel ? record : undefined;
}

export function takesSharedPointer({ params }: FunctionHeader): boolean {
  return params.some(({ ptr }) => ptr?.space === "shared");
}
