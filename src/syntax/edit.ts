import { didYouMean, quote } from "../text/phrase.js";
import { applySplices } from "../text/splice.js";
import { UsageError } from "../text/usage-error.js";
import type { FunctionHeader, SourceModule } from "./ast.js";
import { directiveSplices } from "./directive-splices.js";
import {
  DIRECTIVE_KINDS,
  findDirective,
  FUNC_ORDER,
  isPrefix,
  type DirectiveKind,
  type FunctionHeaderDirective,
} from "./directive.js";
import { reprint } from "./format.js";
import { functionsWithSyntaxErrors, lineEndOf } from "./header-text.js";
import { printHeader } from "./print.js";
import { reparse } from "./read-modules.js";

/** A copy of the header with this as its only directive of the kind, in a place that ptxas accepts. */
export function setDirective(
  header: FunctionHeader,
  directive: FunctionHeaderDirective,
): FunctionHeader {
  const replaced = findDirective(header, directive.kind);
  // The span that it came with belongs to another text.
  const { span: _, ...bare } = directive;
  if (replaced) {
    const successor = replaced.span ? { ...bare, span: replaced.span } : bare;
    const others = header.directives.filter(
      (other) => other === replaced || other.kind !== directive.kind,
    );
    return { ...header, directives: others.with(others.indexOf(replaced), successor) };
  }
  const rankOf = (other: FunctionHeaderDirective): number =>
    isPrefix(other) ? 0 : (header.kind === "func" && FUNC_ORDER[other.kind]) || Infinity;
  const index = header.directives.findLastIndex((other) => rankOf(other) <= rankOf(directive)) + 1;
  return { ...header, directives: header.directives.toSpliced(index, 0, bare) };
}

/** A copy of the header with no directive of the kind. */
export function removeDirective(header: FunctionHeader, kind: DirectiveKind): FunctionHeader {
  if (!DIRECTIVE_KINDS.includes(kind)) {
    throw new UsageError(
      `unknown directive kind ${quote(kind)}${didYouMean(kind, DIRECTIVE_KINDS)}`,
    );
  }
  return {
    ...header,
    directives: header.directives.filter((directive) => directive.kind !== kind),
  };
}

/**
 * A new module whose source differs only where `edit` changed a header. A change to directives
 * alone touches only their text; any other change reprints that header, and keeps its comments.
 */
export function editModule(
  module: SourceModule,
  edit: (header: FunctionHeader) => FunctionHeader,
): SourceModule {
  const source = module.text.toString();
  const eol = lineEndOf(source) ?? "\n";
  const invalid = functionsWithSyntaxErrors(module);
  const splices = module.functions.flatMap((fn) => {
    const edited = edit(fn.header);
    if (edited === fn.header) return [];
    if (signatureOf(edited) === signatureOf(fn.header)) {
      return directiveSplices(source, fn, edited.directives, eol);
    }
    if (invalid.has(fn)) {
      throw new UsageError(
        `the header of ${quote(fn.header.name)} has a syntax error, so reprinting it would lose text`,
      );
    }
    return reprint(source, fn, edited, eol);
  });
  return splices.length > 0 ? reparse(module, applySplices(source, splices)) : module;
}

function signatureOf(header: FunctionHeader): string {
  return printHeader({ ...header, directives: [] });
}
