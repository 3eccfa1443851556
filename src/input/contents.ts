import { copyKeyOf } from "../analysis/kernel/identity.js";
import {
  definitionsOf,
  kernelHeaders,
  takesSharedPointer,
  listedParameter,
} from "../analysis/kernel/kernels.js";
import { Bodies } from "../analysis/module/bodies.js";
import { comesFromDriver, isExported, symbolsOf } from "../analysis/module/symbols.js";
import type { Cubin } from "../binary/cubin.js";
import type { ImageContents, ImageSizes } from "../model/package.js";
import { isKernel, type PtxFunction, type SourceModule } from "../syntax/ast.js";
import { printHeader } from "../syntax/print.js";
import { sourceFiles, sourceLinesOf } from "../syntax/source-lines.js";
import { locate, type Diagnostic } from "../text/diagnostic.js";
import { getOrAdd } from "../text/group.js";
import { detach } from "../text/source-text.js";

/** What to keep of an image. */
export interface Detail extends Pick<ImageContents, "judged"> {
  /** Whether to keep where each kernel is in its source. */
  readonly sources?: boolean | undefined;
  /** Whether to keep each kernel's printed header. */
  readonly headers?: boolean | undefined;
  readonly sizes?: boolean | undefined;
  /** Whether the image is a file of its own. */
  readonly isFile?: boolean;
  /** By `copyKeyOf`: the kernels to leave out, because another image of the fatbin has them. */
  readonly repeats?: ReadonlySet<string> | undefined;
}

/** A few are enough to say why a module does not load. */
const MAX_ERRORS = 500;

/**
 * What is kept of a module. It points into none of the module's text. Without `errors`, the module
 * was not linted, and what only its loading depends on is left out too.
 */
export function contentsOfModule(
  module: SourceModule,
  bodies: Bodies,
  errors: readonly Diagnostic[] | undefined,
  detail: Detail,
): ImageContents {
  const { functions, variables, text } = module;
  const kept = functions.filter(
    (fn) =>
      isKernel(fn) &&
      !detail.repeats?.has(
        copyKeyOf({ ...fn.header, params: fn.header.params.map(listedParameter) }),
      ),
  );
  const sourceOf = detail.sources && sourceLinesOf(module);
  const headers = kept.map(({ header }) => header);
  const kernels = definitionsOf(module, bodies, headers).map((kernel, index) => ({
    ...kernel,
    name: detach(kernel.name),
    params: kernel.params.map((param) => ({ ...param, name: detach(param.name!) })),
    source: {
      ...kernel.source!,
      ...(sourceOf && { from: sourceOf(kernel.name) }),
      ...(detail.headers && { header: printHeader(headers[index]!) }),
    },
  }));
  const relocatable = /(?:^|\s)(?:-c|--compile-only)(?!\S)/.test(module.ptxasOptions);
  // In a whole program, ptxas only warns of an `.extern` variable, and defines it.
  const externs = variables.filter(
    ({ linkage, space }) => relocatable && linkage === "extern" && space !== "shared",
  );
  const sharedPointerIn = kernelHeaders(functions).find(takesSharedPointer)?.name;
  const isEmpty =
    !errors?.length &&
    !functions.some(({ body }) => body) &&
    variables.every(({ linkage }) => linkage === "extern");
  return {
    kernels,
    cuda: null,
    errors: locate(text, errors ?? [])
      .slice(0, MAX_ERRORS)
      .map(({ rule, severity, message, line }) => ({
        rule,
        severity,
        message: `on line ${line}, ${message}`,
      })),
    relocatable,
    unresolved: errors
      ? [...bodies.unresolved(), ...externs.map(({ name }) => name)].map(detach)
      : [],
    exports: errors
      ? symbolsOf(module, ({ kind }) => kind === "func")
          .map(({ symbol }) => symbol)
          .filter(isExported)
      : [],
    defines: functions.some(isKernel) ? "kernels" : isEmpty ? "nothing" : "other",
    sharedPointerIn: sharedPointerIn && detach(sharedPointerIn),
    isFromPython:
      !!detail.isFile && [...sourceFiles(module).values()].some((path) => path.endsWith(".py")),
    judged: detail.judged,
    ...(detail.sizes && { sizes: moduleSizes(module, kept) }),
  };
}

/** `known` has the parameters and the bounds so far. Most kernels repeat them, and then share them. */
export function contentsOfCubin(
  cubin: Cubin,
  { sizes, isFile, repeats, judged }: Detail,
  known: Map<string, unknown>,
): ImageContents {
  const { kernels, cuda, isLinked, isEmpty, undefinedSymbols } = cubin;
  const shared = <T>(key: string, value: T): T => getOrAdd(known, key, () => value) as T;
  return {
    kernels: kernels
      .filter((kernel) => !repeats?.has(copyKeyOf(kernel)))
      .map((kernel) => ({
        ...kernel,
        bounds: shared(JSON.stringify(Object.values(kernel.bounds)), kernel.bounds),
        params: shared(
          kernel.params.reduce((key, { offset, size }) => `${key} ${offset} ${size}`, ""),
          kernel.params,
        ),
      })),
    cuda,
    errors: [],
    relocatable: !isLinked,
    ...(cubin.object && { object: cubin.object }),
    unresolved: undefinedSymbols.filter((name) => !comesFromDriver(name)),
    exports: [],
    defines: kernels.length > 0 ? "kernels" : isEmpty ? "nothing" : "other",
    sharedPointerIn: kernels.find((kernel) => kernel.takesSharedPointer)?.name,
    isFromPython: !!isFile && cubin.isFromPython(),
    judged,
    ...(sizes && { sizes: cubin.sizes() }),
  };
}

function moduleSizes({ text }: SourceModule, kernels: readonly PtxFunction[]): ImageSizes {
  return {
    parts: { code: 0, data: 0, debug: 0, ptx: text.length },
    kernelBytes: kernels.map(({ header, body }) => body!.end - header.span!.start),
  };
}
