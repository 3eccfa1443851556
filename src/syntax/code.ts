import { ANY_COMMENT, anyPattern, STRING, COMMENT } from "../../grammar/lexical.js";
import { partitionPoint } from "../text/group.js";
import type { SourceText } from "../text/source-text.js";
import type { Span } from "../text/span.js";

const NOT_CODE = anyPattern([ANY_COMMENT, STRING], "y");
const NAME_CHARACTER = /[\w$]/;
const NAME = /(?<![\w$%.])[A-Za-z_$%][\w$]*/g;
/** Up to this many names are searched for one by one, which is faster than reading every word. */
const FEW_NAMES = 24;

/** PTX that is searched without the lexer. What is in a comment or a string is never found. */
export class Code {
  /** Looked for only once something else is found. */
  private notCode: Span[] | undefined;

  constructor(readonly source: string) {}

  /** A body or an initialiser. */
  static of(text: SourceText, { start, end }: Span): Code {
    return new Code(text.slice(start, end));
  }

  /** Those of the candidates that it mentions, outside the given spans. */
  names(candidates: ReadonlySet<string>, except: readonly Span[] = []): Set<string> {
    const found = new Set<string>();
    if (candidates.size <= FEW_NAMES) {
      for (const name of candidates) {
        const isUse = (at: number): boolean => this.isWord(at, name.length) && !covers(except, at);
        if (this.find(name, 0, isUse) < Infinity) found.add(name);
      }
      return found;
    }
    for (const { 0: word, index } of this.source.matchAll(NAME)) {
      if (candidates.has(word) && !covers(except, index) && this.isCode(index)) found.add(word);
    }
    return found;
  }

  /** The first place that has the text and passes the test, or else Infinity. */
  find(text: string, from: number, test: (at: number) => boolean = () => true): number {
    const { source } = this;
    for (
      let at = source.indexOf(text, from);
      at >= 0;
      at = source.indexOf(text, at + text.length)
    ) {
      if (test(at) && this.isCode(at)) return at;
    }
    return Infinity;
  }

  isCode(at: number): boolean {
    return !covers((this.notCode ??= commentsAndStrings(this.source)), at);
  }

  private isWord(at: number, length: number): boolean {
    const before = this.source.charAt(at - 1);
    return (
      !isNameCharacter(before) &&
      before !== "%" &&
      before !== "." &&
      !isNameCharacter(this.source.charAt(at + length))
    );
  }
}

/** The text with a space in the place of each comment and string. */
export function onlyCode(source: string): string {
  return source.replace(anyPattern([STRING, COMMENT], "g"), " ");
}

export function isNameCharacter(character: string): boolean {
  return NAME_CHARACTER.test(character);
}

/** `indexOf` finds their first characters several times as fast as a regular expression does. */
function commentsAndStrings(source: string): Span[] {
  const spans: Span[] = [];
  const next = (character: string, from: number): number => {
    const found = source.indexOf(character, from);
    return found < 0 ? source.length : found;
  };
  let slash = next("/", 0);
  let quote = next('"', 0);
  for (let start; (start = Math.min(slash, quote)) < source.length;) {
    NOT_CODE.lastIndex = start;
    const end = NOT_CODE.test(source) ? NOT_CODE.lastIndex : start + 1;
    spans.push({ start, end });
    if (slash < end) slash = next("/", end);
    if (quote < end) quote = next('"', end);
  }
  return spans;
}

/** The spans are in order. */
function covers(spans: readonly Span[], at: number): boolean {
  const span = spans[partitionPoint(spans, ({ end }) => end <= at)];
  return span !== undefined && span.start <= at;
}
