import { kernelHeaders } from "../analysis/kernel/kernels.js";
import type { ByteSource } from "../binary/byte-source.js";
import type { Input } from "../input/input.js";
import { modulesOfInput } from "../input/text.js";
import { lintModule } from "../lint/engine.js";
import {
  settingsOf,
  type LintOptions,
  type Settings,
  settingsForEditing,
} from "../lint/settings.js";
import { KernelPattern } from "../names/kernel-pattern.js";
import { Names } from "../names/names.js";
import type { SourceModule } from "../syntax/ast.js";
import {
  DIRECTIVE_KINDS,
  directiveName,
  type DirectiveKind,
  type FunctionHeaderDirective,
} from "../syntax/directive.js";
import { editModule, removeDirective, setDirective } from "../syntax/edit.js";
import { parseDirective, PtxSyntaxError } from "../syntax/parse-node.js";
import { isParseError } from "../syntax/reader-rules.js";
import { type Some, stringsOf } from "../text/argument.js";
import type { Diagnostic } from "../text/diagnostic.js";
import { addAt } from "../text/group.js";
import { listed, nearest, quote } from "../text/phrase.js";
import { detach } from "../text/source-text.js";
import { UsageError } from "../text/usage-error.js";
import { countOf, DiagnosticList } from "../input/file-result.js";
import { optionalString, type QueryOptions } from "../input/options.js";
import { replacement, rewrite, type RewriteResult, type TextSink } from "./rewrite.js";

/** The lint options decide what counts as an error that the edit adds. */
export interface EditOptions extends LintOptions {
  /** Without it, every kernel is changed. */
  readonly kernel?: string | undefined;
  /** Directives to add or replace, such as ".maxnreg 64". */
  readonly set?: Some<string>;
  /** Directives to remove, such as "maxntid". They go first. */
  readonly unset?: Some<string>;
}

export interface EditResult extends RewriteResult {
  /** Why the edit is refused, if it is. */
  readonly refused: "cannot be read" | "adds errors" | null;
}

/** The options, checked. */
export interface CheckedEdit {
  readonly kernel: string | undefined;
  readonly added: readonly FunctionHeaderDirective[];
  readonly removed: readonly DirectiveKind[];
  readonly settings: Settings;
}

export function editOf(options: EditOptions): CheckedEdit {
  const added = stringsOf("set", options.set).map(directiveOf);
  const removed = stringsOf("unset", options.unset).map(kindOf);
  if (added.length + removed.length === 0) {
    throw new UsageError("there is nothing to do. Give --set '.maxnreg 64' or --unset maxnreg.");
  }
  return {
    kernel: optionalString("kernel", options.kernel),
    added,
    removed,
    settings: settingsOf(options),
  };
}

/** The input is read twice: which kernels a pattern means depends on all the names in the file. */
export async function editFile(
  input: Input | ByteSource,
  edit: CheckedEdit,
  options: QueryOptions,
  sink: TextSink,
): Promise<EditResult> {
  const unread = new DiagnosticList(options);
  const all: string[] = [];
  for await (const module of modulesOfInput(input)) {
    unread.add(module.diagnostics.filter(isParseError), module.text);
    for (const { name } of kernelHeaders(module.functions)) all.push(detach(name));
  }
  if (unread.hasErrors) return { ...unread.result(), complete: false, refused: "cannot be read" };
  const chosen = await chosenKernels(all, edit.kernel);

  const result = await rewrite(input, options, sink, (module, diagnostics) => {
    const kernels = new Set(kernelHeaders(module.functions).filter(({ name }) => chosen.has(name)));
    const edited = editModule(module, (header) =>
      kernels.has(header)
        ? edit.added.reduce(setDirective, edit.removed.reduce(removeDirective, header))
        : header,
    );
    diagnostics.add(module.diagnostics.filter(isParseError), module.text);
    if (edited !== module) {
      diagnostics.add(addedDiagnostics(module, edited, edit.settings), edited.text);
    }
    return replacement(module, edited);
  });
  const addsErrors = countOf(result, "error") > 0;
  return { ...result, complete: !addsErrors, refused: addsErrors ? "adds errors" : null };
}

async function chosenKernels(
  all: readonly string[],
  text: string | undefined,
): Promise<Set<string>> {
  if (text === undefined && all.length === 0) throw new UsageError("no kernel is defined here");
  if (text === undefined) return new Set(all);
  const names = new Names();
  await names.prepare(all);
  const pattern = new KernelPattern(text, names);
  const chosen = pattern.select(all);
  pattern.requireMatch();
  return chosen;
}

function addedDiagnostics(
  before: SourceModule,
  after: SourceModule,
  chosen: Settings,
): Diagnostic[] {
  const settings = settingsForEditing(before, chosen);
  const known = new Map<string, number>();
  for (const { message } of lintModule(before, settings)) addAt(known, message, 1);
  return lintModule(after, settings).filter(({ message }) => addAt(known, message, -1) < 0);
}

function directiveOf(text: string): FunctionHeaderDirective {
  try {
    return parseDirective(text);
  } catch (failure) {
    if (!(failure instanceof PtxSyntaxError)) throw failure;
    throw new UsageError(
      `--set takes one directive, such as '.maxnreg 64'. In ${quote(text)}, at ${failure.message}`,
    );
  }
}

/** By `directiveName`, or by keyword with or without its dot. */
function kindOf(text: string): DirectiveKind {
  const kinds = new Map<string, DirectiveKind>([
    ...DIRECTIVE_KINDS.map((kind) => [directiveName({ kind }), kind] as const),
    ["local_maxnreg", "LocalMaxNReg"],
    ["visible", "Visibility"],
    ["weak", "Linkage"],
    ["extern", "Linkage"],
  ]);
  const kind = kinds.get(text.replace(/^\./, ""));
  if (kind) return kind;
  throw new UsageError(
    `--unset got the unknown directive ${quote(text)}. The nearest are ${listed(nearest(text, [...kinds.keys()], 3))}.`,
  );
}
