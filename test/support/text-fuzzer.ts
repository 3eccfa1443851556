import assert from "node:assert/strict";
import { kernelsOf } from "../../src/index.js";
import { lint } from "../../src/index.js";
import type { PtxModule } from "../../src/syntax/ast.js";
import { format } from "../../src/index.js";
import { parseModule, parseModules, readModules } from "../../src/index.js";
import { withoutSpans, type Span } from "../../src/text/span.js";
import { ptxFixtures, readFixture } from "./fixtures.js";
import { Random } from "./random.js";

// prettier-ignore
const FRAGMENTS = [
  ...'{ } ( ) [ ] , ; " /* */ // # = < _ 0 08 0x 1. 4294967296 @@DWARF'.split(" "),
  ...".entry .func .param .reg .align .ptr .v4 .b8 .visible .extern .weak".split(" "),
  ...".hidden .pragma .maxntid .maxnreg .noreturn .explicitcluster .alias .section".split(" "),
  ".target", ".source_begin", ".nv_intermediate_source_section",
  "\n", "\r\n", "\r", " ", "\0", "\x1b", "\xef\xbb\xbf", "\xa0", "\xe9", "\u2028", "\ud800",
  "/* c */", "// c\n", '# 1 "a"\n', ".version 8.0\n", ".version 9.9\n",
  "\nFatbin ptx code:\n====\narch = sm_80\n\n", ".maxnreg 32 ", '.pragma "nounroll";',
];

/** The fixtures with their long bodies cut down, so that most mutations land in headers. */
export function fuzzCorpus(): string[] {
  return ptxFixtures().map((path) =>
    readFixture(path)
      .replace(/^\{\r?\n[\s\S]*?^\}/gm, "{\n\t{ ret; } // }\n}")
      .slice(0, 3000),
  );
}

export function mutate(corpus: readonly string[], seed: number): string {
  const random = new Random(seed);
  let text = random.pick(corpus);
  for (let count = random.between(1, 4); count > 0; count--) {
    const at = random.between(0, text.length);
    const other = random.pick(corpus);
    const from = random.between(0, other.length);
    const inserted = random.pick([
      "",
      random.pick(FRAGMENTS),
      random.pick(FRAGMENTS),
      other.slice(from, from + random.between(1, 80)),
    ]);
    const removed = random.chance(0.03) ? Infinity : random.pick([0, 0, 1, random.between(1, 30)]);
    text = text.slice(0, at) + inserted + text.slice(at + removed);
  }
  return text;
}

/** Throws if the library throws on the text, loses any of it, or points outside it. */
export async function checkInvariants(text: string, seed: number): Promise<void> {
  const modules = parseModules(text);
  assert.equal(modules.map(({ source }) => source).join(""), text);
  for (const module of [...modules, parseModule(text)]) {
    for (const { start, end } of spansIn(module)) {
      assert.ok(start >= 0 && start <= end && end <= module.source.length);
    }
    kernelsOf(module);
  }

  const lines = text.split("\n");
  const diagnostics = lint(text);
  for (const { line, column, endLine, endColumn, message } of diagnostics) {
    assert.ok(
      column >= 1 &&
        column <= lines[line - 1]!.length + 1 &&
        endColumn <= lines[endLine - 1]!.length + 1,
    );
    assert.match(message, /^[ -~]+$/);
  }

  const formatted = format(text);
  assert.deepEqual(parseModules(formatted).map(meaningOf), modules.map(meaningOf));
  assert.equal(format(formatted), formatted);

  const size = 1 + (seed % 97);
  const chunks = Array.from({ length: Math.ceil(text.length / size) }, (_, index) =>
    text.slice(index * size, (index + 1) * size),
  );
  const streamed: PtxModule[] = [];
  for await (const module of readModules(chunks)) streamed.push(module);
  assert.equal(JSON.stringify(streamed), JSON.stringify(modules));
}

function meaningOf(module: PtxModule): string {
  const bodies = module.functions.map(
    ({ body }) => body && module.source.slice(body.start, body.end),
  );
  return JSON.stringify(withoutSpans([module.functions.map(({ header }) => header), bodies]));
}

function spansIn(node: unknown, found: Span[] = []): Span[] {
  if (typeof node !== "object" || node === null) return found;
  if ("end" in node) found.push(node as Span);
  for (const child of Object.values(node)) spansIn(child, found);
  return found;
}
