import { TYPE_BYTES } from "../../grammar/keywords.js";
import { archOf, gateFaults } from "../analysis/compatibility.js";
import { boundsInIsa } from "../analysis/launch-bounds.js";
import { parametersOf, type Parameter, type PtxFunction, type PtxModule } from "../syntax/ast.js";
import { findDirective, type DirectiveKind } from "../syntax/directive.js";
import { faultyFunctions } from "../syntax/header-text.js";
import { isPowerOfTwo } from "../syntax/integer.js";
import { isFromTheFuture } from "../syntax/reader.js";
import { losesText } from "../syntax/syntax-fault.js";
import { targetOf } from "../targets/architectures.js";
import { gpuAt } from "../targets/gpus.js";
import { ownArch, toolkitFor } from "../targets/toolkits.js";
import type { Context, Declared, Stated } from "./rule.js";
import type { Settings } from "./settings.js";

/**
 * One context for each destination. The modules of a dump are alternatives, so each has only its
 * own.
 */
export function contextsOf(
  module: PtxModule,
  { destinations, toolkit: named }: Settings,
): Context[] {
  const isa = module.version?.isa;
  const target = targetOf(module)?.arch;
  const faulty = faultyFunctions(module);
  const functions = module.functions.filter((fn) => !faulty.has(fn));
  const asked = module.dump ? [] : destinations;
  const common = {
    module,
    functions,
    directives: directivesByKind(functions, isa),
    parameters: notableParameters(functions),
    complete: !module.diagnostics.some(losesText),
    ifUnknown: isFromTheFuture(module) && !named ? "warning" : "error",
    gateFaults: gateFaults(module),
    toolkitNamed: named !== undefined,
    namedArchs: asked.map(archOf),
  } as const;
  return (asked.length > 0 ? asked : [undefined]).map((destination) => {
    const toolkit = named ?? toolkitFor(destination ? archOf(destination) : target, isa);
    const arch = destination ? archOf(destination) : target && ownArch(target, toolkit);
    return { ...common, toolkit, destination, arch, limits: arch && gpuAt(arch.base)?.limits };
  });
}

function directivesByKind(
  functions: readonly PtxFunction[],
  isa: string | undefined,
): Map<DirectiveKind, Stated[]> {
  const byKind = new Map<DirectiveKind, Stated[]>();
  for (const { header, body } of functions) {
    const bounds = header.kind === "entry" && body ? boundsInIsa(header, isa) : undefined;
    for (const directive of header.directives) {
      const list = byKind.get(directive.kind) ?? [];
      const previous = list.at(-1);
      const winner =
        previous?.header === header ? previous.winner : findDirective(header, directive.kind)!;
      list.push({ directive, winner, header, defined: body !== undefined, bounds });
      if (!previous) byKind.set(directive.kind, list);
    }
  }
  return byKind;
}

function notableParameters(functions: readonly PtxFunction[]): Declared[] {
  return functions
    .filter(({ header }) => header.kind === "func" || !parametersOf(header).every(isUsualInKernel))
    .flatMap(({ header, body }) =>
      parametersOf(header).map((param) => ({ param, header, defined: body !== undefined })),
    );
}

const USUAL_TYPES = new Set(Object.keys(TYPE_BYTES).filter((type) => /^[busf]\d\d?$/.test(type)));

/** A scalar, pointer or array as compilers write them, which is legal in any kernel. */
function isUsualInKernel(param: Parameter): boolean {
  const { space, type, align = 1, pointeeAlign = 1, length, vector, attribute } = param;
  return (
    space === "param" &&
    USUAL_TYPES.has(type) &&
    isPowerOfTwo(align) &&
    isPowerOfTwo(pointeeAlign) &&
    length !== 0 &&
    !vector &&
    !attribute
  );
}
