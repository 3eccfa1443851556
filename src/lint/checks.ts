import { alignOf } from "../analysis/kernel/layout.js";
import type { CallSite } from "../analysis/module/calls.js";
import type { LaunchBounds } from "../model/kernel.js";
import type { FunctionHeader, Parameter } from "../syntax/ast.js";
import {
  findDirective,
  type DirectiveKind,
  type DirectiveOf,
  type FunctionHeaderDirective,
} from "../syntax/directive.js";
import { rejects, type ToolkitQuirk } from "../targets/toolkits.js";
import type { Diagnostic } from "../text/diagnostic.js";
import { quote } from "../text/phrase.js";
import type { Span } from "../text/span.js";
import { safely, replaced } from "./fixes.js";
import type { Context, DirectiveUse, Finding, Nothing, Rule } from "./rule.js";

// The parts that several rules build their checks from.

/** The diagnostics that the reader reported under a rule's id. */
export function readerDiagnostics({ module }: Context, { id }: Pick<Rule, "id">): Diagnostic[] {
  return module.diagnostics.filter(({ rule }) => rule === id);
}

/**
 * Findings for bytes that not every toolkit refuses. If the toolkit accepts them, they are dropped
 * when the user chose it. Otherwise they are warnings, since another toolkit may be in use.
 */
export function byToolkit(
  context: Context,
  what: ToolkitQuirk,
  findings: readonly Finding[],
): readonly Finding[] {
  if (rejects(context.toolkit, what)) return findings;
  return context.toolkitNamed
    ? []
    : findings.map((finding) => ({ ...finding, severity: "warning" }));
}

export function fixedByRemoval(title: string): (diagnostic: Diagnostic) => Finding {
  return (diagnostic) => ({
    ...diagnostic,
    fixes: [safely(replaced(title, diagnostic.span!, ""))],
  });
}

/** What a rule says of one node: nothing, a message, or more. The node gives the span. */
type Answer = Finding["message"] | Omit<Finding, "span"> | false | undefined;

/** A check that runs on each of some nodes. It is a plain loop, since most have thousands and no finding. */
function eachOf<T>(
  nodesOf: (context: Context) => readonly T[],
  spanOf: (node: T) => Span | undefined,
): (ask: (node: T, context: Context) => Answer) => (context: Context) => Finding[] {
  return (ask) => (context) => {
    const findings: Finding[] = [];
    for (const node of nodesOf(context)) {
      const answer = ask(node, context);
      if (!answer) continue;
      const span = spanOf(node);
      findings.push(typeof answer === "object" ? { span, ...answer } : { span, message: answer });
    }
    return findings;
  };
}

/** On each parameter and return value in `Context.parameters`. */
export const eachParameter = eachOf(
  ({ parameters }) => parameters,
  ({ param }) => param.span,
);

/** On each variable at module scope. */
export const eachVariable = eachOf(
  ({ module }) => module.variables,
  ({ span }) => span,
);

export function usesOf<K extends DirectiveKind>(
  { directives }: Context,
  kind: K,
): readonly DirectiveUse<K>[] {
  return (directives.get(kind) ?? []) as unknown as readonly DirectiveUse<K>[];
}

/** A check that runs on each directive of some kinds, repeated ones too. */
export function eachDirective<K extends DirectiveKind>(
  kinds: readonly K[],
  ask: (stated: DirectiveUse<K>, context: Context) => Answer,
): (context: Context) => Finding[] {
  const stated = (context: Context): DirectiveUse<K>[] =>
    kinds.flatMap((kind) => usesOf(context, kind));
  return eachOf(stated, ({ directive }) => directive.span)(ask);
}

/** As `eachDirective`, but only on the copy that ptxas obeys, and only on a kernel that has a body. */
export function eachEffective<K extends DirectiveKind>(
  kinds: readonly K[],
  ask: (directive: DirectiveOf<K>, bounds: LaunchBounds, context: Context) => Answer,
): (context: Context) => Finding[] {
  return eachDirective(
    kinds,
    ({ directive, effective, bounds }, context) =>
      directive === effective && bounds && ask(directive, bounds, context),
  );
}

/** A check that needs only a kernel's bounds. In PTX, it points at one directive. */
export function onBounds(
  directive: DirectiveKind,
  ask: (bounds: LaunchBounds) => string | Nothing,
  instead?: (bounds: LaunchBounds) => FunctionHeaderDirective,
): NonNullable<Rule["checkKernel"]> {
  return ({ bounds }) => {
    const message = ask(bounds);
    return message ? { message, directive, instead: instead?.(bounds) } : undefined;
  };
}

/** What differs between two declarations that must agree. Names, `.ptr` and `.hidden` may. */
export function signatureDifference(a: FunctionHeader, b: FunctionHeader): string | undefined {
  const layout = (param: Parameter): string =>
    [param.space, param.type, param.vector, param.length, alignOf(param)].join();
  const lists = [
    ["return value", a.returns ?? [], b.returns ?? []],
    ["parameter", a.params, b.params],
  ] as const;
  for (const [noun, first, second] of lists) {
    if (first.length !== second.length) {
      return `the number of ${noun}s (${first.length} and ${second.length})`;
    }
    const differing = second.find((param, index) => layout(param) !== layout(first[index]!));
    if (differing) {
      return `the space, type, length or alignment of ${noun} ${quote(differing.name)}`;
    }
  }
  return !findDirective(a, "NoReturn") === !findDirective(b, "NoReturn")
    ? undefined
    : "`.noreturn`";
}

/** A check of a call against a header. Of several headers, the first that it does not match is told. */
export function eachCallee(
  ask: (site: CallSite, header: FunctionHeader) => Iterable<Finding>,
): (context: Context) => Finding[] {
  return ({ bodies }) =>
    bodies.calls().sites.flatMap((site) => {
      for (const header of site.callees) {
        const findings = [...ask(site, header)];
        const related = [{ span: header.span!, message: "declared here" }];
        if (findings.length > 0) return findings.map((finding) => ({ ...finding, related }));
      }
      return [];
    });
}
