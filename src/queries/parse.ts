import { BINARY_RULES } from "../binary/binary-error.js";
import { placeOf, type FileInput } from "../input/input.js";
import { asContainer, listInput } from "../input/list.js";
import { Decoder } from "../input/open.js";
import { modulesOfInput } from "../input/text.js";
import type { Place } from "../model/package.js";
import type { FunctionHeader, ModuleTree, SourceModule } from "../syntax/ast.js";
import { error } from "../text/diagnostic.js";
import { withoutSpans, type Span } from "../text/span.js";
import { DiagnosticList, type FileResult } from "../input/file-result.js";
import type { QueryOptions } from "../input/options.js";

export interface ParseOptions {
  /** Adds each node's offsets in its module. */
  readonly spans?: boolean | undefined;
}

/**
 * A module as `parse` prints it. Variables and sections are left out with the bodies, because a
 * compiler changes them when only a body changes.
 */
export interface ParsedModule extends Pick<ModuleTree, "targets" | "aliases" | "pragmas"> {
  readonly version: NonNullable<ModuleTree["version"]> | null;
  readonly addressSize: NonNullable<ModuleTree["addressSize"]> | null;
  readonly functions: readonly {
    readonly header: FunctionHeader;
    readonly defined: boolean;
    readonly body?: Span;
  }[];
  /** Present inside a container. */
  readonly member?: string | null;
}

export interface ParseResult extends FileResult {
  readonly modules: readonly ParsedModule[];
}

/** Hands on each module as it is read. */
export async function parseFile(
  input: FileInput,
  spans: boolean,
  options: QueryOptions,
  sink: (module: ParsedModule) => void,
): Promise<FileResult> {
  const diagnostics = new DiagnosticList(options);
  let count = 0;
  const add = (module: SourceModule, place?: Place): void => {
    count++;
    diagnostics.add(module.diagnostics, module.text, place);
    sink({ ...parsedModule(module, spans), ...(place && { member: place.member }) });
  };
  if (await asContainer(input)) {
    const decoder = new Decoder();
    const events = { onProblem: diagnostics.addProblem, onProgress: options.onProgress };
    for await (const fatbins of listInput(input, events)) {
      for (const fatbin of fatbins.filter(({ isLeftOver }) => !isLeftOver)) {
        for (const image of fatbin.images.filter(({ kind }) => kind === "ptx")) {
          const module = await decoder.moduleOf(image, fatbin, events);
          if (module) add(module, placeOf(fatbin, image));
        }
      }
    }
  } else for await (const module of modulesOfInput(input, options.onProgress)) add(module);
  if (count === 0 && !diagnostics.hasErrors) {
    const message =
      "this file has cubins but no PTX, so there is no header to parse. `ptx-header bounds` lists its kernels.";
    diagnostics.addProblem(error(BINARY_RULES.unreadable, message), { member: null });
  }
  return diagnostics.result();
}

export function parsedModule(module: ModuleTree, spans: boolean): ParsedModule {
  const { version, targets, addressSize, functions, aliases, pragmas } = module;
  const tree = {
    version: version ?? null,
    targets,
    addressSize: addressSize ?? null,
    functions: functions.map(({ header, body }) => ({
      header,
      defined: body !== undefined,
      ...(spans && body && { body }),
    })),
    aliases,
    pragmas,
  };
  // Either way a copy, which keeps none of the module's text.
  return spans ? structuredClone(tree) : (withoutSpans(tree) as ParsedModule);
}
