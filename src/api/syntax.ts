import type { FunctionHeader, PtxModule, PtxFunction } from "../syntax/ast.js";
import { BodyReader } from "../syntax/body.js";
import type { CallStatement } from "../syntax/call.js";
import type { DirectiveKind, FunctionHeaderDirective } from "../syntax/directive.js";
import { formatModule } from "../syntax/format.js";
import { modulesIn, readAsOneModule, reparse, splitStream } from "../syntax/read-modules.js";
import { readModule } from "../syntax/reader.js";
import { Splitter } from "../syntax/splitter.js";
import { StringBuffer } from "../syntax/text-buffer.js";
import { requireArgument, requireObject, requireString } from "../text/argument.js";
import { decodeLatin1 } from "../text/latin1.js";
import { UsageError } from "../text/usage-error.js";
import { requireDirective, requireHeader, toPtxModule, toSourceModule } from "./modules.js";
import * as directives from "../syntax/directive.js";
import * as edit from "../syntax/edit.js";
import * as print from "../syntax/print.js";

type Chunks = AsyncIterable<string | Uint8Array> | Iterable<string | Uint8Array>;

/** Reads text as one module, as ptxas reads a file. Errors in the text are in `diagnostics`. */
export function parseModule(text: string): PtxModule {
  requireString("text", text);
  return toPtxModule(readAsOneModule(text));
}

/** Reads each module of a `cuobjdump -ptx` dump or of joined files. Their sources, joined, are the text. */
export function parseModules(text: string): PtxModule[] {
  requireString("text", text);
  return Array.from(modulesIn(text), toPtxModule);
}

/**
 * As `parseModules`, but a module at a time, so that memory follows the largest module and not the
 * file. Each byte is read as one character.
 */
export async function* readModules(chunks: Chunks): AsyncGenerator<PtxModule, void> {
  const boxed = Object(chunks) as object;
  const isIterable = Symbol.iterator in boxed || Symbol.asyncIterator in boxed;
  requireArgument(isIterable, "chunks", "an iterable of strings or bytes", chunks);
  const splitter = new Splitter(new StringBuffer());
  for await (const text of splitStream(asStrings(chunks), splitter, () => splitter.isOverLimit)) {
    yield toPtxModule(readModule(text));
  }
}

async function* asStrings(chunks: Chunks): AsyncGenerator<string, void> {
  for await (const chunk of chunks) {
    requireArgument(
      typeof chunk === "string" || ArrayBuffer.isView(chunk),
      "chunks",
      "made of strings or bytes",
      chunk,
    );
    yield typeof chunk === "string" ? chunk : decodeLatin1(chunk);
  }
}

/** The kind in lower case, such as `"maxntid"`; but `"abi_preserve"` and `"abi_preserve_control"`. */
export function directiveName(directive: Pick<FunctionHeaderDirective, "kind">): string {
  requireDirective(directive);
  return directives.directiveName(directive);
}

/**
 * Canonical PTX for a header, up to its `{` or `;`. A parameter built without a `space` is in
 * `.param`. Throws a UsageError on a value that cannot be written in PTX.
 */
export function printHeader(header: FunctionHeader): string {
  requireHeader("header", header);
  for (const param of [...(header.returns ?? []), ...header.params]) {
    requireObject("header.params", param, "a list of parameters");
  }
  header.directives.forEach(requireDirective);
  return print.printHeader(header);
}

/** Canonical PTX for a directive. Throws a UsageError on a value that cannot be written in PTX. */
export function printDirective(directive: FunctionHeaderDirective): string {
  requireDirective(directive);
  return print.printDirective(directive);
}

/** The text with every header in the canonical layout. A header with a syntax error stays as it is. */
export function format(text: string): string {
  requireString("text", text);
  return Array.from(modulesIn(text), (module) => formatModule(module)).join("");
}

/** The module's source with every header printed from its tree, which may have been changed. */
export function printModule(module: PtxModule): string {
  // A changed header's spans may be absent or another text's, so the places come from the source.
  const parsed = reparse(toSourceModule(module), module.source);
  const places = ({ functions }: Pick<PtxModule, "functions">): string =>
    functions.map(({ body }) => body?.start ?? ";").join();
  if (places(parsed) !== places(module)) {
    throw new UsageError(
      "printModule needs one entry in `functions` for each function in `source`, in order",
    );
  }
  return formatModule(parsed, module.functions);
}

/** A copy of the header with this as its only directive of the kind, in a place that ptxas accepts. */
export function setDirective(
  header: FunctionHeader,
  directive: FunctionHeaderDirective,
): FunctionHeader {
  requireHeader("header", header);
  requireDirective(directive);
  return edit.setDirective(header, directive);
}

/** A copy of the header with no directive of the kind. */
export function removeDirective(header: FunctionHeader, kind: DirectiveKind): FunctionHeader {
  requireHeader("header", header);
  requireString("kind", kind);
  return edit.removeDirective(header, kind);
}

/**
 * A new module whose source differs only where `change` changed a header. A change to directives
 * alone touches only their text; any other change reprints that header, and keeps its comments.
 */
export function editHeaders(
  module: PtxModule,
  change: (header: FunctionHeader) => FunctionHeader,
): PtxModule {
  const before = toSourceModule(module);
  requireArgument(typeof change === "function", "edit", "a function", change);
  const after = edit.editModule(before, (header) => {
    const changed = change(header);
    requireHeader("edit(header)", changed);
    return changed;
  });
  return after === before ? module : toPtxModule(after);
}

/** Each `call`, `.callprototype` and `.calltargets` of a function's body, unless it has a syntax error. */
export function callsIn(module: PtxModule, { body }: PtxFunction): CallStatement[] {
  const statements = body ? new BodyReader(toSourceModule(module)).statementsOf(body) : [];
  return [...statements].filter((each): each is CallStatement => each.kind.startsWith("Call"));
}
