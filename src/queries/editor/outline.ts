import { definitionsOf, listKernel } from "../../analysis/kernel/kernels.js";
import { hasArgumentCount, passingsOf } from "../../analysis/module/calls.js";
import { fatbinsOfModule } from "../../input/text.js";
import type { ListedKernel } from "../../model/kernel.js";
import { type FunctionHeader, isKernel, parametersOf, spanOfFunction } from "../../syntax/ast.js";
import { nameSpan } from "../../syntax/header-text.js";
import type { GpuArch } from "../../targets/gpu-arch.js";
import { overlaps, type Span } from "../../text/span.js";
import type { Part } from "./document.js";

export interface OutlineItem {
  readonly kind: "entry" | "func" | "parameter" | "variable";
  readonly name: string;
  readonly span: Span;
  readonly nameSpan: Span;
  readonly children: readonly OutlineItem[];
}

/** The functions and variables, in the order of the text. */
export function outlineOf(part: Part): OutlineItem[] {
  const { module } = part;
  const leaf = (
    kind: OutlineItem["kind"],
    { name, span }: { name: string; span?: Span },
  ): OutlineItem => ({
    kind,
    name,
    span: part.inText(span!),
    nameSpan: part.inText(span!),
    children: [],
  });
  return [
    ...module.functions.map((fn) => ({
      kind: fn.header.kind,
      name: fn.header.name,
      span: part.inText(spanOfFunction(fn)),
      nameSpan: part.inText(nameSpan(module, fn.header)),
      children: parametersOf(fn.header).map((param) => leaf("parameter", param)),
    })),
    ...module.variables.map((variable) => leaf("variable", variable)),
  ].sort((a, b) => a.span.start - b.span.start);
}

/** Each header, body and initialiser. */
export function foldsOf(part: Part): Span[] {
  const { functions, variables } = part.module;
  return [
    ...functions.flatMap(({ header, body }) => [header.span, body]),
    ...variables.map(({ initializer }) => initializer),
  ].flatMap((span) => (span ? part.inText(span) : []));
}

export type Hint = { readonly at: number } & (
  { readonly offset: number } | { readonly parameter: string }
);

/** Within a span: the offset after each parameter of a kernel, and its parameter before each argument of a call. */
export function hintsIn(part: Part, within: Span): Hint[] {
  const isSeen = (span: Span): boolean => overlaps(part.inText(span), within);
  const kernels = part.module.functions.filter((fn) => isKernel(fn) && isSeen(fn.header.span!));
  const offsets = kernels.flatMap(({ header }) =>
    kernelIn(part, header).params.flatMap(({ offset }, index) =>
      offset === null ? [] : { at: part.inText(header.params[index]!.span!).end, offset },
    ),
  );
  const names = part.bodies
    .calls()
    .sites.flatMap(({ call, callees: [callee] }) =>
      callee && isSeen(call.span!) && hasArgumentCount(call, callee)
        ? passingsOf(call, callee).flatMap(({ operand, formal, role }) =>
            role === "argument" && formal.name !== "_"
              ? { at: part.inText(operand.span!).start, parameter: formal.name }
              : [],
          )
        : [],
    );
  return [...offsets, ...names];
}

/** As `bounds` lists it: for an architecture, or else for the module's own. */
export function kernelIn(
  { module, bodies }: Part,
  header: FunctionHeader,
  arch?: GpuArch,
): ListedKernel {
  const [fatbin] = fatbinsOfModule(module);
  const [definition] = definitionsOf(module, bodies, [header]);
  return listKernel({ definition: definition!, image: fatbin!.images[0]!, fatbin: fatbin! }, arch);
}
