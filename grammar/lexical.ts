// The text in which braces and words mean nothing, as sources for regular expressions. The lexer
// and all code that searches PTX without the lexer build their patterns from these.

export const BLANKS = String.raw`[ \t\r\n\f\x1a]+`;
/** PTX strings have no escapes, and may span lines. */
export const STRING = `"[^"]*"`;
/** Only LF ends a line. */
export const LINE_COMMENT = String.raw`//[^\n]*`;
/** Block comments do not nest. */
export const BLOCK_COMMENT = String.raw`/\*[\s\S]*?\*/`;
export const COMMENT = `${LINE_COMMENT}|${BLOCK_COMMENT}`;
/** Also a block comment that the end of the text leaves open. */
export const ANY_COMMENT = String.raw`${COMMENT}|/\*[\s\S]*`;
/** `# 1 "a.cu"`, in text that the lexer has already accepted. */
export const LINE_MARKER = String.raw`#[^\n]*`;
export const DWARF_LINE = String.raw`@@DWARF[^\n]*`;

/** The same facts as delimiters, for the scanner, which sees the text a piece at a time. */
export const CLOSERS: Readonly<Record<string, string>> = {
  '"': '"',
  "//": "\n",
  "/*": "*/",
  "@@DWARF": "\n",
  ".source_begin": ".source_end",
};

/** A name, as a search without the lexer takes it. */
export const NAME = String.raw`[A-Za-z_$%][\w$]*`;

export function anyPattern(sources: readonly string[], flags = ""): RegExp {
  return new RegExp(sources.join("|"), flags);
}
