import { definitionsOf, kernelHeaders } from "../analysis/kernel/kernels.js";
import { boundsInIsa } from "../analysis/kernel/launch-bounds.js";
import type { Bodies } from "../analysis/module/bodies.js";
import { archOf } from "../analysis/module/compatibility.js";
import { parsePtxasOptions, withOptions } from "../analysis/module/ptxas-options.js";
import { featuresOfModule, featuresOfCalls } from "../analysis/module/requirements.js";
import { parametersOf, type PtxFunction, type SourceModule } from "../syntax/ast.js";
import { findDirective, type DirectiveKind } from "../syntax/directive.js";
import { functionsWithSyntaxErrors } from "../syntax/header-text.js";
import { isParseError } from "../syntax/reader-rules.js";
import { hasNewerIsa } from "../syntax/reader.js";
import { targetOf } from "../targets/architectures.js";
import { gpuAt } from "../targets/gpus.js";
import { ownArch, toolkitFor } from "../targets/toolkits.js";
import type { Context, DirectiveUse, ParameterUse } from "./rule.js";
import type { Settings } from "./settings.js";

/** One context for each destination, or else one for the module's own target. */
export function contextsOf(
  module: SourceModule,
  bodies: Bodies,
  { destinations: asked, toolkit: named, separate = false }: Settings,
): Context[] {
  const isa = module.version?.isa;
  const target = targetOf(module)?.arch;
  const invalid = functionsWithSyntaxErrors(module);
  const functions = module.functions.filter((fn) => !invalid.has(fn));
  const headers = kernelHeaders(functions);
  const calls = bodies.calls();
  const signatures = [...functions, ...calls.prototypes];
  const common = {
    module,
    bodies,
    separate,
    functions,
    headers: signatures.map(({ header }) => header),
    kernels: new Map(
      definitionsOf(module, bodies, headers).map((kernel, at) => [headers[at]!, kernel]),
    ),
    directives: directivesByKind(signatures, module),
    parameters: parametersIn(signatures),
    complete: !module.diagnostics.some(isParseError),
    ifUnknown: hasNewerIsa(module) && !named ? "warning" : "error",
    features: [...featuresOfModule(module), ...featuresOfCalls(calls)],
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
  { version, ptxasOptions }: SourceModule,
): Map<DirectiveKind, DirectiveUse[]> {
  const options = parsePtxasOptions(ptxasOptions);
  const byKind = new Map<DirectiveKind, DirectiveUse[]>();
  for (const { header, body } of functions) {
    const bounds =
      header.kind === "entry" && body
        ? withOptions(boundsInIsa(header, version?.isa), options)
        : undefined;
    for (const directive of header.directives) {
      const list = byKind.get(directive.kind) ?? [];
      const previous = list.at(-1);
      const effective =
        previous?.header === header ? previous.effective : findDirective(header, directive.kind)!;
      list.push({ directive, effective, header, defined: body !== undefined, bounds });
      if (!previous) byKind.set(directive.kind, list);
    }
  }
  return byKind;
}

function parametersIn(functions: readonly PtxFunction[]): ParameterUse[] {
  const uses: ParameterUse[] = [];
  for (const { header, body } of functions) {
    for (const param of parametersOf(header)) {
      uses.push({ param, header, defined: body !== undefined });
    }
  }
  return uses;
}
