import type { FileInput } from "../input/input.js";
import { modulesOfInput } from "../input/text.js";
import { fixModule } from "../lint/fix.js";
import { type Settings, settingsForEditing } from "../lint/settings.js";
import type { SourceModule } from "../syntax/ast.js";
import { formatSplices } from "../syntax/format.js";
import { isSyntaxError, stopsReading } from "../syntax/reader-rules.js";
import type { Splice } from "../text/splice.js";
import { DiagnosticList, MAX_SHOWN, type FileResult } from "../input/file-result.js";
import type { QueryOptions } from "../input/options.js";

// The queries that change text. They work a module at a time, so the caller decides at the end
// whether to keep what it was given.

/** Gets the text of each module, and the changes to it. */
export type TextSink = (source: string, splices: readonly Splice[]) => void;

export interface RewriteResult extends FileResult {
  /** If false, the output must not be used. The diagnostics say why. */
  readonly complete: boolean;
}

export function formatFile(
  input: FileInput,
  options: QueryOptions,
  sink: TextSink,
): Promise<RewriteResult> {
  return rewrite(input, options, sink, (module, diagnostics) => {
    diagnostics.add(module.diagnostics.filter(isSyntaxError), module.text);
    return formatSplices(module);
  });
}

export interface FixResult extends RewriteResult {
  /** The first fixes, each at the place that it had before. */
  readonly fixed: readonly {
    readonly rule: string;
    readonly line: number;
    readonly column: number;
  }[];
  readonly fixCount: number;
}

export async function fixFile(
  input: FileInput,
  settings: Settings,
  options: QueryOptions,
  sink: TextSink,
): Promise<FixResult> {
  const fixed: FixResult["fixed"][number][] = [];
  let fixCount = 0;
  const result = await rewrite(input, options, sink, (module) => {
    const after = fixModule(module, settingsForEditing(module, settings));
    for (const { rule, line, column } of after.fixed) {
      if (++fixCount <= MAX_SHOWN) fixed.push({ rule, line, column });
    }
    return replacement(module, after.module);
  });
  return { ...result, fixed, fixCount };
}

export async function rewrite(
  input: FileInput,
  options: QueryOptions,
  sink: TextSink,
  change: (module: SourceModule, diagnostics: DiagnosticList) => readonly Splice[],
): Promise<RewriteResult> {
  const diagnostics = new DiagnosticList(options);
  for await (const module of modulesOfInput(input, options.onProgress)) {
    const stops = module.diagnostics.filter(stopsReading);
    if (stops.length > 0) {
      diagnostics.add(stops, module.text);
      return { ...diagnostics.result(), complete: false };
    }
    sink(module.text.toString(), change(module, diagnostics));
  }
  return { ...diagnostics.result(), complete: true };
}

export function replacement(before: SourceModule, after: SourceModule): Splice[] {
  return after === before
    ? []
    : [{ start: 0, end: before.text.length, text: after.text.toString() }];
}
