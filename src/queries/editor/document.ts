import { anyPattern, STRING, COMMENT, ANY_COMMENT } from "../../../grammar/lexical.js";
import { Bodies } from "../../analysis/module/bodies.js";
import type { SourceModule } from "../../syntax/ast.js";
import { modulesIn } from "../../syntax/read-modules.js";
import { SourceText } from "../../text/source-text.js";
import { shifted, type Span } from "../../text/span.js";

// The editor's questions. They take and give offsets into the whole text, which may be broken.

/** A module of a text. Its own spans count from its start. */
export class Part {
  readonly module: SourceModule;
  readonly bodies: Bodies;
  readonly source: string;
  readonly offset: number;

  constructor(read: SourceModule) {
    const { start, knownClean, offset } = read.text;
    this.source = read.text.toString();
    this.offset = offset;
    // The reader lets go of a module's text when it comes to the next.
    this.module = { ...read, text: new SourceText(this.source, start, knownClean, offset) };
    this.bodies = new Bodies(this.module);
  }

  inText(span: Span): Span {
    return shifted(span, this.offset);
  }
}

export function partsOf(text: string): Part[] {
  return Array.from(modulesIn(text), (module) => new Part(module));
}

/** A place in a text, with the word that it touches. */
export interface Cursor {
  readonly part: Part;
  /** These two count from the start of the part. */
  readonly offset: number;
  readonly span: Span;
  /** With its dot, if it has one. It may be empty. */
  readonly word: string;
}

/** Nothing in a comment or a string. */
export function cursorAt(parts: readonly Part[], at: number): Cursor | undefined {
  const part = parts.findLast(({ offset }) => offset <= at);
  if (!part) return undefined;
  const [{ source }, offset] = [part, at - part.offset];
  const line = source.slice(source.lastIndexOf("\n", offset - 1) + 1, offset);
  const near = source.slice(Math.max(offset - MAX_STATEMENT, 0), offset);
  const last = [...near.matchAll(anyPattern([STRING, ANY_COMMENT], "g"))].at(-1);
  const isOpen =
    last && last.index + last[0].length === near.length && !/^"|^\/\*[^]*\*\/$/.test(last[0]);
  if (isOpen || line.replace(/"[^"]*"|\/\*.*?\*\//g, "").includes('"')) return undefined;
  let [start, end] = [offset, offset];
  const isInWord = (index: number): boolean => /[\w$%]/.test(source.charAt(index));
  if (source[end] === "." && !isInWord(start - 1)) end++;
  while (isInWord(start - 1)) start--;
  if (source[start - 1] === "." && source[start] !== ".") start--;
  while (isInWord(end)) end++;
  return { part, offset, span: { start, end }, word: source.slice(start, end) };
}

/** The text before a cursor's word, as much as one statement may take, and without comments. */
export function textBefore({ part, span }: Cursor): string {
  return withoutComments(part.source.slice(Math.max(span.start - MAX_STATEMENT, 0), span.start));
}

export function textAfter({ part, span }: Cursor): string {
  return withoutComments(part.source.slice(span.end, span.end + MAX_STATEMENT));
}

/** What is being typed is searched no further than this. */
const MAX_STATEMENT = 2 ** 16;

function withoutComments(text: string): string {
  return text.replace(anyPattern([STRING, COMMENT], "g"), (found) =>
    found.startsWith('"') ? found : " ",
  );
}

/** A `.ptx` file that starts as XML is a book in PreTeXt. */
export function isPtx(text: string): boolean {
  return !/^\ufeff?\s*</.test(text);
}
