import { definitionsOf } from "../analysis/kernel/kernels.js";
import { Bodies } from "../analysis/module/bodies.js";
import { askedAbout } from "../input/plan.js";
import { fatbinsOfModule } from "../input/text.js";
import { fileRulesOf, lintModule, lintAlternatives } from "../lint/engine.js";
import { type LintOptions, type Settings, settingsOf } from "../lint/settings.js";
import { Unjudged } from "../lint/unjudged.js";
import { type Fatbin, packageOf } from "../model/package.js";
import { type FunctionHeader, parametersOf, type SourceModule } from "../syntax/ast.js";
import { modulesIn, readAsOneModule } from "../syntax/read-modules.js";
import { READER_RULES } from "../syntax/reader-rules.js";
import { targetOf } from "../targets/architectures.js";
import { existingIsa } from "../targets/toolkits.js";
import { requireArgument, requireOptions } from "../text/argument.js";
import {
  bySpan,
  type Diagnostic,
  locate,
  type LocatedDiagnostic,
  subjectOf,
  warning,
  withEdits,
} from "../text/diagnostic.js";
import { SourceText } from "../text/source-text.js";
import { type Span, shifted } from "../text/span.js";
import { isHeader } from "./modules.js";
import { printHeader } from "./syntax.js";

export interface HeaderLintOptions extends LintOptions {
  /** The `.version` that the header will be under, such as "8.8". Without it, the newest of `cuda`. */
  readonly isa?: string | undefined;
}

const OPTIONS = ["arch", "gpu", "cuda", "rules", "customRules"];

/**
 * Every diagnostic for the headers of a file, a dump or joined files, in the order of the text.
 * Spans are offsets into `text`. Throws a UsageError on an option that names nothing.
 */
export function lint(text: string, options?: LintOptions): LocatedDiagnostic[];
/**
 * Judges a header, parsed or built by hand, as a definition with no module around it. A diagnostic
 * has the span of the directive, parameter or header that it is about, if that node has one.
 * There is no text to edit, so it has no fixes.
 */
export function lint(header: FunctionHeader, options?: HeaderLintOptions): Diagnostic[];
export function lint(
  subject: string | FunctionHeader,
  options: HeaderLintOptions = {},
): Diagnostic[] {
  requireOptions("lint", options, isHeader(subject) ? [...OPTIONS, "isa"] : OPTIONS);
  if (isHeader(subject)) return lintHeader(subject, settingsOf(options), options.isa);
  requireArgument(
    typeof subject === "string",
    "text",
    "a string or a header (`query.lint` takes bytes)",
    subject,
  );
  return lintText(subject, settingsOf(options));
}

function lintHeader(
  header: FunctionHeader,
  settings: Settings,
  given: string | undefined,
): Diagnostic[] {
  const isa = given === undefined ? settings.toolkit?.isa : existingIsa("isa", given);
  const module = readAsOneModule(`${isa ? `.version ${isa}\n` : ""}${printHeader(header)} {}`);
  const nodesOf = (of: FunctionHeader): { span?: Span }[] => [
    ...parametersOf(of),
    ...of.directives,
    of,
  ];
  const [own, printed] = [nodesOf(header), module.functions.flatMap((fn) => nodesOf(fn.header))];
  const preamble: string[] = [READER_RULES.missingVersion.id, READER_RULES.missingTarget.id];
  const unjudged = new Unjudged(settings);
  const found = linted(module, settings, unjudged);
  return [...found, ...unchecked(settings, unjudged)]
    .filter(({ rule }) => !preamble.includes(rule))
    .sort(bySpan)
    .map((diagnostic) => {
      const { rule, severity, message, span: at } = diagnostic;
      const index = printed.findIndex(
        ({ span }) => at && span!.start <= at.start && at.start < span!.end,
      );
      const span = own.at(index)?.span;
      return { rule, severity, message, ...(span && { span }), ...subjectOf(diagnostic) };
    });
}

function lintText(text: string, all: Settings): LocatedDiagnostic[] {
  const [parts, unjudged] = [[] as Fatbin[], new Unjudged(all)];
  const found: LocatedDiagnostic[] = [];
  let base = 0;
  const inText = <T extends { readonly span?: Span }>(node: T): T => ({
    ...node,
    span: shifted(node.span!, base),
  });
  for (const module of modulesIn(text)) {
    const fatbins = fatbinsOfModule(module);
    const [image] = fatbins[0]?.images ?? [];
    const destinations = image?.kind === "ptx" && askedAbout(fatbins, all.destinations).get(image);
    parts.push(...fatbins);
    for (const diagnostic of destinations
      ? locate(module.text, linted(module, { ...all, destinations }, unjudged))
      : []) {
      const { related, fixes } = diagnostic;
      found.push({
        ...inText(diagnostic),
        ...(related && { related: related.map(inText) }),
        ...(fixes && { fixes: withEdits(fixes, inText) }),
      });
    }
    base += module.text.length;
  }
  return [
    ...locate(new SourceText(""), [
      ...lintAlternatives(packageOf(parts), all),
      ...unchecked(all, unjudged),
    ]),
    ...found,
  ];
}

function linted(module: SourceModule, settings: Settings, unjudged: Unjudged): Diagnostic[] {
  const bodies = new Bodies(module);
  unjudged.add(definitionsOf(module, bodies), targetOf(module)?.arch, settings);
  return lintModule(module, settings, bodies);
}

function unchecked(settings: Settings, unjudged: Unjudged): Diagnostic[] {
  const message = "this rule judges a file as a whole. Use `query.lint` for it.";
  const ids = fileRulesOf(settings).map(({ id }) => id);
  return [
    ...unjudged.diagnostics().filter(({ rule }) => !ids.includes(rule)),
    ...ids.map((id) => warning(id, message)),
  ];
}
