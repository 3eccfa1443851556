import { CLOSERS } from "../../grammar/lexical.js";
import type { Span } from "../text/span.js";
import { isNameCharacter } from "./code.js";

/**
 * Text at a module's top level that the lexer must not see; or, with no length, a place where a
 * module may begin, or in a block a `.shared` or `.const` declaration, or a word that starts with `call`.
 */
export interface Mark extends Span {
  readonly kind:
    | "block"
    | "unclosed block"
    | "unclosed string"
    | "unclosed comment"
    | "version"
    | "shared"
    | "const"
    | "call"
    | BannerKind;
}

/** What cuobjdump prints: the fields above a module, or anything else between two modules. */
type BannerKind = "ptx banner" | "other banner";

/** The line that follows each kind of banner. */
const BANNER_ENDS: Readonly<Record<BannerKind, RegExp>> = {
  "ptx banner": /(?<![^\n])(?:[^A-Za-z=]|Fatbin )/g,
  "other banner": /(?<![^\n])(?:Fatbin ptx code:|[ \t]*\.version[ \t]+\d)/g,
};

const MARKED_WORDS: Readonly<Record<string, Mark["kind"]>> = {
  ".shared": "shared",
  ".const": "const",
  call: "call",
};

const MEMBER_LINE = /(?<![^\n])member [^\n]+:\r?\n/y;

const STOPS =
  /[{}"]|\/[/*]|@@DWARF|Fatbin \w{1,16} code:|member |\.(?:version[ \t]+\d|nv_intermediate_source_section|source_begin)/g;
const STOPS_IN_RECOVERY = new RegExp(
  `${STOPS.source}|(?<![\\w$])(?:\\.shared|\\.const|call)|(?:\\.(?:visible|weak)[ \\t]+)?\\.(?:entry|func)(?![\\w$])`,
  "g",
);

/**
 * Finds the outermost braces and the marked words in them, and skips comments and strings. It takes text a run of whole lines at a
 * time, so no word that it looks for is ever cut in two.
 *
 * Text that leaves something open is scanned again with `recovering` set. A string then ends with its
 * line, and a block where the next function starts, so that one missing `}` hides nothing after it.
 */
export class Scanner {
  /** In the order of their ends. The reader of this list may take marks off it. */
  readonly marks: Mark[] = [];
  /** The offset of the piece being scanned. */
  private base = 0;
  private depth = 0;
  private blockStart = 0;
  private inSourceSection = false;
  private open: { readonly start: number; readonly closer: string } | undefined;
  private banner: { readonly start: number; readonly kind: BannerKind } | undefined;
  /** Where the piece next has each character that matters in a block. Each is searched for once. */
  private nextOpen = -1;
  private nextClose = -1;
  private nextQuote = -1;
  private nextSlash = -1;
  private nextShared = -1;
  private nextConst = -1;
  private nextCall = -1;

  constructor(private readonly recovering = false) {}

  scan(piece: string): void {
    this.nextOpen =
      this.nextClose =
      this.nextQuote =
      this.nextSlash =
      this.nextShared =
      this.nextConst =
      this.nextCall =
        -1;
    for (let at = 0; at < piece.length;) {
      if (this.open) at = this.skipToCloser(piece, at, this.open.closer);
      else if (this.banner) at = this.skipBanner(piece, at, this.banner);
      else if (this.depth > 0 && !this.recovering && !this.inSourceSection) {
        at = this.skipInBlock(piece, at);
      } else at = this.step(piece, at);
    }
    this.base += piece.length;
  }

  /** Marks what the end of the text leaves open, and says whether all was closed. */
  finish(): boolean {
    if (this.banner) this.mark(this.banner.kind, this.banner.start, this.base);
    const count = this.marks.length;
    if (this.depth > 0) this.abandonBlock(this.base);
    else if (this.open?.closer === '"') this.mark("unclosed string", this.open.start, this.base);
    else if (this.open?.closer === "*/") this.mark("unclosed comment", this.open.start, this.base);
    return this.marks.length === count;
  }

  private skipToCloser(piece: string, at: number, closer: string): number {
    const found = piece.indexOf(closer, at);
    if (found < 0) return piece.length;
    this.open = undefined;
    return found + closer.length;
  }

  /**
   * Nine tenths of a module pass through here, and `indexOf` is several times as fast as `STOPS`.
   */
  private skipInBlock(piece: string, from: number): number {
    let at = from;
    while (this.depth > 0 && !this.open) {
      if (this.nextOpen < at) this.nextOpen = find(piece, "{", at);
      if (this.nextClose < at) this.nextClose = find(piece, "}", at);
      if (this.nextQuote < at) this.nextQuote = find(piece, '"', at);
      if (this.nextSlash < at) this.nextSlash = find(piece, "/", at);
      if (this.nextShared < at) this.nextShared = findWord(piece, at, ".s", "hared");
      if (this.nextConst < at) this.nextConst = findWord(piece, at, ".co", "nst");
      if (this.nextCall < at) this.nextCall = findWord(piece, at, "", "call");
      at = Math.min(
        this.nextOpen,
        this.nextClose,
        this.nextQuote,
        this.nextSlash,
        this.nextShared,
        this.nextConst,
        this.nextCall,
      );
      if (at === piece.length) break;
      if (at === this.nextOpen) this.depth++;
      else if (at === this.nextClose) this.closeBrace(at);
      else if (at === this.nextQuote) this.enter('"', at);
      else if (at === this.nextShared) this.markWord("shared", at);
      else if (at === this.nextConst) this.markWord("const", at);
      else if (at === this.nextCall) this.markWord("call", at);
      else if (this.enter(piece.slice(at, at + 2), at)) at++;
      at++;
    }
    return at;
  }

  private step(piece: string, from: number): number {
    const stops = this.recovering ? STOPS_IN_RECOVERY : STOPS;
    stops.lastIndex = from;
    const match = stops.exec(piece);
    if (!match) return piece.length;
    const { 0: word, index: at } = match;
    if (word === '"' && this.recovering) return this.skipStringInLine(piece, at);
    if (word === "{") this.openBrace(at);
    else if (word === "}") this.closeBrace(at);
    else if (word === ".nv_intermediate_source_section") this.inSourceSection = true;
    else if (word === ".source_begin") this.inSourceSection &&= this.enter(word, at);
    else if (word in MARKED_WORDS) this.markWord(MARKED_WORDS[word]!, at);
    else if (word === "member ") this.beginMember(piece, at);
    else if (!this.enter(word, at)) this.beginStatement(word, at);
    return stops.lastIndex;
  }

  private skipStringInLine(piece: string, at: number): number {
    const string = /"[^"\n]*("?)/y;
    string.lastIndex = at;
    const closed = string.exec(piece)?.[1];
    if (!closed && this.depth === 0) {
      this.mark("unclosed string", this.base + at, this.base + string.lastIndex);
    }
    return string.lastIndex;
  }

  private enter(opener: string, at: number): boolean {
    const closer = CLOSERS[opener];
    if (closer) this.open = { start: this.base + at, closer };
    return closer !== undefined;
  }

  private openBrace(at: number): void {
    if (this.depth++ === 0) this.blockStart = this.base + at;
  }

  private closeBrace(at: number): void {
    if (this.depth === 0 || --this.depth > 0) return;
    this.inSourceSection = false;
    this.mark("block", this.blockStart, this.base + at + 1);
  }

  private markWord(kind: Mark["kind"], at: number): void {
    if (this.depth > 0) this.mark(kind, this.base + at, this.base + at);
  }

  private beginStatement(word: string, at: number): void {
    const start = this.base + at;
    if (this.depth > 0 && !this.recovering) return;
    if (this.depth > 0) this.abandonBlock(start);
    if (word.startsWith(".version")) this.mark("version", start, start);
    if (word.startsWith(".")) return;
    this.banner = { start, kind: word === "Fatbin ptx code:" ? "ptx banner" : "other banner" };
  }

  private beginMember(piece: string, at: number): void {
    MEMBER_LINE.lastIndex = at;
    if (MEMBER_LINE.test(piece)) this.beginStatement("member", at);
  }

  private skipBanner(piece: string, at: number, banner: NonNullable<Scanner["banner"]>): number {
    const end = BANNER_ENDS[banner.kind];
    end.lastIndex = at;
    const found = end.exec(piece);
    if (!found) return piece.length;
    this.mark(banner.kind, banner.start, this.base + found.index);
    this.banner = undefined;
    return found.index;
  }

  private abandonBlock(end: number): void {
    this.depth = 0;
    this.inSourceSection = false;
    this.mark("unclosed block", this.blockStart, end);
  }

  private mark(kind: Mark["kind"], start: number, end: number): void {
    this.marks.push({ kind, start, end });
  }
}

function find(text: string, character: string, from: number): number {
  const found = text.indexOf(character, from);
  return found < 0 ? text.length : found;
}

/**
 * The next word that does not continue a name, as `.shared` does in `ld.shared.u32`. It
 * is given in two parts, since its rarest letter is found several times as fast as a dot.
 */
function findWord(text: string, from: number, head: string, tail: string): number {
  for (let at = from + head.length - 1; (at = text.indexOf(tail, at + 1)) >= 0;) {
    const start = at - head.length;
    if (!isNameCharacter(text.charAt(start - 1)) && text.startsWith(head, start)) return start;
  }
  return text.length;
}

/** The marks of a text that is all at hand. */
export function scanAll(text: string, recovering = false): Mark[] {
  const scanner = new Scanner(recovering);
  scanner.scan(text);
  return scanner.finish() || recovering ? scanner.marks : scanAll(text, true);
}
