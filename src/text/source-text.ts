import { decodeLatin1 } from "./latin1.js";
import { countLineFeeds, countLineFeedsInAscii } from "./line-feeds.js";
import { FILE_START, type Position } from "./span.js";

/**
 * The text of one module, and where it begins in its file. A file's text stays in bytes, since nine
 * tenths of it are bodies that nothing reads a second time.
 */
export class SourceText {
  readonly length: number;
  private content: string | Uint8Array | undefined;
  /** How far the lines have been counted. */
  private cursor: { readonly offset: number; readonly position: Position };

  constructor(
    content: string | Uint8Array,
    readonly start = FILE_START,
    /** True if the text is known to be ASCII with no NUL, which spares a search for such bytes. */
    readonly knownClean = false,
    /** How many characters of the file come before it. */
    readonly offset = 0,
  ) {
    this.content = content;
    this.length = content.length;
    this.cursor = { offset: 0, position: start };
  }

  slice(start: number, end?: number): string {
    const part = this.part(start, end);
    return typeof part === "string" ? part : decodeLatin1(part);
  }

  toString(): string {
    return (this.content = this.slice(0));
  }

  /** It counts on from the last offset asked, so ascending offsets cost one pass in all. */
  positionAt(offset: number): Position {
    const from = this.cursor.offset <= offset ? this.cursor : { offset: 0, position: this.start };
    this.cursor = { offset, position: this.advance(from.position, from.offset, offset) };
    return this.cursor.position;
  }

  /** As `positionAt`, but the count stays at `anchor`, for an offset that may be before that. */
  positionNear(offset: number, anchor: number): Position {
    const position = this.positionAt(anchor);
    if (offset >= anchor) return this.advance(position, anchor, offset);
    if (offset < anchor / 2) return this.advance(this.start, 0, offset);
    const content = this.whole();
    const before =
      typeof content === "string"
        ? content.lastIndexOf("\n", offset - 1)
        : content.lastIndexOf(0x0a, offset - 1);
    return {
      line: position.line - countLineFeeds(this.slice(offset, anchor)),
      column: before < 0 ? this.start.column + offset : offset - before,
    };
  }

  /** The position of `end`, given that of `start`. */
  advance({ line, column }: Position, start: number, end: number): Position {
    const part = this.knownClean ? this.part(start, end) : this.slice(start, end);
    const isText = typeof part === "string";
    const last = isText ? part.lastIndexOf("\n") : part.lastIndexOf(0x0a);
    if (last < 0) return { line, column: column + part.length };
    const lines = isText ? countLineFeeds(part) : countLineFeedsInAscii(part);
    return { line: line + lines, column: part.length - last };
  }

  /** Gives the bytes back to their reader, which overwrites them. Any later use throws. */
  release(): void {
    this.content = undefined;
  }

  private whole(): string | Uint8Array {
    return this.content ?? usedTooLate();
  }

  private part(start: number, end?: number): string | Uint8Array {
    const content = this.whole();
    return typeof content === "string" ? content.slice(start, end) : content.subarray(start, end);
  }
}

/** A copy of a slice. Engines let a slice point into the whole text, which then cannot be freed. */
export function detach(slice: string): string {
  return ` ${slice}`.slice(1);
}

/** Engines also keep the last text that any regular expression matched. */
export function forgetLastMatch(): void {
  /./.test(" ");
}

export function usedTooLate(): never {
  throw new Error("a module was used after the next one was read");
}
