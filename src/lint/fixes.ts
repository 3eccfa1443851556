import type { Parameter, FunctionHeader } from "../syntax/ast.js";
import { removal } from "../syntax/directive-splices.js";
import { type FunctionHeaderDirective, keywordOf } from "../syntax/directive.js";
import { printDirective, printParameter } from "../syntax/print.js";
import { compareVersions } from "../syntax/version.js";
import { architectureNamed, targetMismatch, targetOf } from "../targets/architectures.js";
import { GpuArch } from "../targets/gpu-arch.js";
import type { Edit, Fix } from "../text/diagnostic.js";
import { likelyMeant, quote } from "../text/phrase.js";
import { shifted, type Span } from "../text/span.js";
import type { Context, Nothing } from "./rule.js";

// The fixes that several rules offer. Each is a choice, unless a rule passes it through `safely`.

export function safely(fix: Fix): Fix {
  return { ...fix, safe: true };
}

export function replaced(title: string, span: Span, text: string): Fix {
  return { title, safe: false, edits: [{ span, text }] };
}

/** `removal` looks only at the blanks around a node, so the module need not be decoded whole. */
const AROUND = 256;

/** Removes a node, with its line if it has one to itself. */
export function removed({ module: { text } }: Context, span: Span, what: string): Fix {
  const from = Math.max(span.start - AROUND, 0);
  const splice = removal(text.slice(from, span.end + AROUND), shifted(span, -from));
  return replaced(`Remove ${what}`, shifted(splice, from), splice.text);
}

export function withoutDirective(context: Context, directive: FunctionHeaderDirective): Fix {
  return removed(context, directive.span!, `\`${keywordOf(directive)}\``);
}

/** Removes each copy of a directive, since a repeated one would take its place. */
export function withoutAny(
  context: Context,
  { directives }: FunctionHeader,
  { kind }: FunctionHeaderDirective,
): Fix {
  const fixes = directives
    .filter((other) => other.kind === kind)
    .map((copy) => withoutDirective(context, copy));
  return { ...fixes[0]!, edits: fixes.flatMap(({ edits }) => edits) };
}

export function rewritten(
  { span }: FunctionHeaderDirective,
  ...directives: readonly FunctionHeaderDirective[]
): Fix {
  const text = directives.map(printDirective).join(" ");
  return replaced(`Write \`${text}\``, span!, text);
}

type ParameterChanges = { readonly [Key in keyof Parameter]?: Parameter[Key] | undefined };

export function redeclared(param: Parameter, changes: ParameterChanges, title: string): Fix {
  return replaced(title, param.span!, printParameter({ ...param, ...changes } as Parameter));
}

/** Nothing if the toolkit would not read it. */
export function withVersion({ module: { version }, toolkit }: Context, isa: string): Fix | Nothing {
  const text = `.version ${isa}`;
  return (
    version &&
    compareVersions(isa, toolkit.isa) <= 0 &&
    replaced(`Write \`${text}\``, version.span!, text)
  );
}

/** With the `.version` that it needs. Nothing if an architecture that was named would not take it. */
export function withTarget(context: Context, arch: GpuArch): Fix | Nothing {
  const { module, namedArchs } = context;
  const [target, name] = [targetOf(module), arch.toNvccArch()];
  const isa = architectureNamed(name)?.firstIsa;
  if (!target?.span || !isa || namedArchs.some((named) => targetMismatch(arch, named))) return null;
  const edits: Edit[] = [{ span: target.span, text: name }];
  if (compareVersions(module.version?.isa ?? isa, isa) >= 0) {
    return { title: `Write \`.target ${name}\``, safe: false, edits };
  }
  const version = withVersion(context, isa);
  return (
    version && {
      title: `${version.title} and \`.target ${name}\``,
      safe: false,
      edits: [...version.edits, ...edits],
    }
  );
}

/** The word that was most likely meant, in the place of a misspelled one. */
export function respelled(
  { module }: Context,
  span: Span,
  candidates: readonly string[],
): Fix | Nothing {
  const meant = likelyMeant(module.text.slice(span.start, span.end), candidates);
  return !!meant && replaced(`Write ${quote(meant)}`, span, meant);
}
