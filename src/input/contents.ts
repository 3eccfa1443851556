import type { Bodies } from "../analysis/bodies.js";
import { definitionsOf, kernelHeaders } from "../analysis/kernels.js";
import type {
  ImageContents,
  KernelDefinition,
  KernelFigures,
  ListedParameter,
} from "../analysis/model.js";
import { comesFromDriver, isExported, symbolsOf } from "../analysis/symbols.js";
import type { Cubin, CubinKernel } from "../binary/cubin.js";
import type { KernelAttributes } from "../binary/nv-info.js";
import type { SourceModule } from "../syntax/ast.js";
import { printHeader } from "../syntax/print.js";
import { locate, type Diagnostic } from "../text/diagnostic.js";
import { detach } from "../text/source-text.js";

/** What to keep of an image. */
export interface Detail {
  readonly keeps: (kernel: string) => boolean;
  /** Whether to keep each kernel's printed header. */
  readonly headers?: boolean;
}

/** A few are enough to say why a module does not load. */
const MAX_ERRORS = 500;

/** What is kept of a module. It points into none of the module's text. */
export function contentsOfModule(
  module: SourceModule,
  bodies: Bodies,
  errors: readonly Diagnostic[],
  { keeps, headers: keepsHeaders = false }: Detail,
): ImageContents {
  const headers = kernelHeaders(module.functions).filter(({ name }) => keeps(name));
  const kernels = definitionsOf(module, bodies, headers).map((kernel, index) => ({
    ...kernel,
    name: detach(kernel.name),
    params: kernel.params.map((param) => ({ ...param, name: detach(param.name!) })),
    source: { ...kernel.source!, ...(keepsHeaders && { header: printHeader(headers[index]!) }) },
  }));
  return {
    kernels,
    cuda: null,
    errors: locate(module.text, errors)
      .slice(0, MAX_ERRORS)
      .map(({ rule, severity, message, line }) => ({
        rule,
        severity,
        message: `on line ${line}, ${message}`,
      })),
    relocatable: /(?:^|\s)(?:-c|--compile-only)(?!\S)/.test(module.ptxasOptions),
    unresolved: bodies.unresolved().map(detach),
    exports: symbolsOf(module, ({ kind }) => kind === "func")
      .map(({ symbol }) => symbol)
      .filter(isExported),
  };
}

export function contentsOfCubin(
  { kernels, cuda, isLinked, undefinedFunctions }: Cubin,
  { keeps }: Detail,
): ImageContents {
  return {
    kernels: kernels.filter(({ name }) => keeps(name)).map(definitionOfCompiled),
    cuda,
    errors: [],
    relocatable: !isLinked,
    unresolved: undefinedFunctions.filter((name) => !comesFromDriver(name)),
    exports: [],
  };
}

export function definitionOfCompiled(kernel: CubinKernel): KernelDefinition {
  const { name, bounds, compiled } = figuresOfCompiled(kernel);
  const { attributes, sharedBytes } = kernel;
  return { name, line: null, bounds, params: parametersOf(attributes), sharedBytes, compiled };
}

/** All that lint needs. */
export function figuresOfCompiled(kernel: CubinKernel): Required<KernelFigures> {
  const { name, attributes, registers, stackBytes, codeBytes } = kernel;
  const { registerBudget, paramBytes } = attributes;
  return {
    name,
    // `.minnctapersm` and `.maxnreg` leave no trace but the budget.
    bounds: {
      maxntid: attributes.maxntid,
      reqntid: attributes.reqntid,
      reqnctapercluster: attributes.reqnctapercluster,
      minnctapersm: null,
      maxnreg: null,
      maxclusterrank: attributes.maxclusterrank,
      explicitcluster: attributes.explicitcluster,
      blocksareclusters: attributes.blocksareclusters,
    },
    compiled: { registers, registerBudget, paramBytes, stackBytes, codeBytes },
  };
}

function parametersOf({ paramOffsets, paramSizes }: KernelAttributes): ListedParameter[] {
  let end = 0;
  return paramSizes.map((size, index) => {
    // A texture or sampler reference takes no room, and its recorded offset is only a marker.
    const offset = size === 0 ? end : paramOffsets[index]!;
    end = offset + size;
    return {
      name: null,
      type: null,
      offset,
      size,
      align: null,
      hidden: false,
      ptr: null,
      length: null,
    };
  });
}
