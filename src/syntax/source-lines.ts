import type { SourceLine } from "../text/diagnostic.js";
import { asUtf8 } from "../text/latin1.js";
import { detach } from "../text/source-text.js";
import type { Span } from "../text/span.js";
import { isKernel, type SourceModule } from "./ast.js";
import { Code } from "./code.js";

const FILE = /^[ \t]*\.file\s+(\d+)\s+"([^"\n]*)"/gm;
const LOC = /^\.loc\s+(\d+)\s+(\d+)/;

/** The paths that a module's `.file` directives give, by their numbers. */
export function sourceFiles({ text, functions }: SourceModule): Map<number, string> {
  const files = new Map<number, string>();
  let from = 0;
  for (const { start, end } of [
    ...functions.flatMap(({ body }) => body ?? []),
    { start: text.length, end: 0 },
  ]) {
    for (const [, number, path] of text.slice(from, start).matchAll(FILE)) {
      files.set(Number(number), detach(asUtf8(path!.replaceAll("\\\\", "\\"))));
    }
    from = end;
  }
  return files;
}

/** The first `.loc` of a body, which compilers put on the function's own line. */
function firstSourceLine(
  { text }: SourceModule,
  body: Span,
  files: ReadonlyMap<number, string>,
): SourceLine | undefined {
  if (files.size === 0) return undefined;
  const code = Code.of(text, body);
  const locAt = (at: number): string[] => LOC.exec(code.source.slice(at, at + 64)) ?? [];
  // Line 0 marks code that has no line.
  const [, number, line] = locAt(code.find(".loc", 0, (at) => Number(locAt(at)[2]) > 0));
  const file = files.get(Number(number));
  return file === undefined ? undefined : { file, line: Number(line) };
}

/** A function that gives the source line of a kernel of the module. */
export function sourceLinesOf(module: SourceModule): (kernel: string) => SourceLine | undefined {
  const files = sourceFiles(module);
  const bodies = new Map(
    module.functions.filter(isKernel).map(({ header, body }) => [header.name, body!]),
  );
  return (kernel) =>
    bodies.has(kernel) ? firstSourceLine(module, bodies.get(kernel)!, files) : undefined;
}
