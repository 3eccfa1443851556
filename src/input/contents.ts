import { definitionsOf, kernelHeaders } from "../analysis/kernel/kernels.js";
import type { Bodies } from "../analysis/module/bodies.js";
import { comesFromDriver, isExported, symbolsOf } from "../analysis/module/symbols.js";
import type { Cubin } from "../binary/cubin.js";
import type { ImageContents } from "../model/package.js";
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

/** What is kept of a module. It points into none of the module's text. Without `errors`, only its kernels. */
export function contentsOfModule(
  module: SourceModule,
  bodies: Bodies,
  errors: readonly Diagnostic[] | undefined,
  { keeps, headers: keepsHeaders = false }: Detail,
): ImageContents {
  const headers = kernelHeaders(module.functions).filter(({ name }) => keeps(name));
  const kernels = definitionsOf(module, bodies, headers).map((kernel, index) => ({
    ...kernel,
    name: detach(kernel.name),
    params: kernel.params.map((param) => ({ ...param, name: detach(param.name!) })),
    source: { ...kernel.source!, ...(keepsHeaders && { header: printHeader(headers[index]!) }) },
  }));
  if (!errors) {
    return { kernels, cuda: null, errors: [], relocatable: false, unresolved: [], exports: [] };
  }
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
    kernels: kernels.filter(({ name }) => keeps(name)),
    cuda,
    errors: [],
    relocatable: !isLinked,
    unresolved: undefinedFunctions.filter((name) => !comesFromDriver(name)),
    exports: [],
  };
}
