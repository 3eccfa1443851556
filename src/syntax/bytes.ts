import { anyPattern, ANY_COMMENT, LINE_COMMENT, STRING } from "../../grammar/lexical.js";
import { error, type Diagnostic } from "../text/diagnostic.js";
import { quote } from "../text/phrase.js";
import { formatOf, SIGNATURE_LENGTH, placeholderOf } from "../text/sniff.js";
import type { SourceText } from "../text/source-text.js";
import type { Span } from "../text/span.js";
import { applySplices } from "../text/splice.js";
import { READER_RULES } from "./reader-rules.js";

const BINARY =
  "this is a binary, and only PTX text can be used here. To see its kernels, use `ptx-header bounds`, or give its bytes to `query.bounds`.";

const NOT_TEXT: readonly (readonly [signature: RegExp, message: string])[] = [
  [
    /^(?:\xff\xfe|\xfe\xff|\ufffd\ufffd.\0|(?:[^\0]\0){4}|(?:\0[^\0]){4})/s,
    "this file is UTF-16, and ptxas reads only ASCII. Save it as UTF-8 with no byte order mark.",
  ],
  // A control byte and 16 unprintable ones, in text that starts with no comment or directive.
  [
    /^(?![^!-~]{0,4}(?:\/[/*]|\.[a-z]{4}))(?=.*[\0-\x08\x0e-\x1f])(?:[\t-\r -~]*[^\t-\r -~]){16}/s,
    "this is a binary file of an unknown kind, not PTX. If it is compressed, unpack it first.",
  ],
];

/** The one error of a file that is not ASCII text at all, known by how it starts. */
export function notText(start: string): Diagnostic | undefined {
  const head = start.slice(0, 64);
  const message = formatOf(start.slice(0, SIGNATURE_LENGTH))
    ? BINARY
    : (NOT_TEXT.find(([signature]) => signature.test(head))?.[1] ?? (head && placeholderOf(head)));
  return message ? error(READER_RULES.notText.id, message, { start: 0, end: 0 }) : undefined;
}

interface NonAscii {
  readonly place: "code" | "string" | "comment";
  readonly text: string;
  readonly span: Span;
}

/** The text with spaces in the place of cuobjdump's lines, which are not PTX. */
function ptxIn(text: SourceText, banners: readonly Span[]): string {
  const blanks = banners.map((span) => ({ ...span, text: " ".repeat(span.end - span.start) }));
  return applySplices(text.toString(), blanks);
}

/** Each run of non-ASCII characters in code, and the first in each string and comment. */
export function* findNonAscii(text: SourceText, banners: readonly Span[]): Generator<NonAscii> {
  if (text.knownClean || !/[^\0-\x7f]/.test(text.toString())) return;
  const regions = anyPattern([STRING, ANY_COMMENT, "[\\x80-\\uffff]+"], "g");
  for (const { 0: region, index } of ptxIn(text, banners).matchAll(regions)) {
    const run = /[\x80-\uffff]+/.exec(region);
    if (!run) continue;
    const start = index + run.index;
    // The check in ptxas knows nothing of strings, and takes a `//` inside one for a comment.
    const inComment = /\/[/*]/.test(region.slice(0, run.index));
    const place = inComment ? "comment" : run.index > 0 ? "string" : "code";
    yield { place, text: run[0], span: { start, end: start + run[0].length } };
  }
}

/** The bytes that current toolkits refuse. They disagree on comments, so lint checks those. */
export function* byteErrors(text: SourceText, banners: readonly Span[]): Generator<Diagnostic> {
  for (const { place, text: found, span } of findNonAscii(text, banners)) {
    if (place === "string") {
      const message = `this string contains the non-ASCII bytes ${quote(found)}, perhaps an accent in a path. Build from a path that is plain ASCII, or edit the string.`;
      yield error(READER_RULES.nonAsciiString.id, message, span);
    } else if (/^(?:\xef\xbb\xbf|\ufeff)$/.test(found) && place === "code") {
      const message = "ptxas refuses a byte order mark. Save the file without one.";
      yield error(READER_RULES.byteOrderMark.id, message, span);
    } else if (place === "code") {
      const cause = /^\xc2?\xa0/.test(found) ? "a no-break space" : "not ASCII";
      const message = `${quote(found)} is ${cause}, which ptxas refuses. Retype it in ASCII.`;
      yield error(READER_RULES.nonAscii.id, message, span);
    }
  }
  if (!text.knownClean && text.toString().includes("\0")) yield* nulErrors(ptxIn(text, banners));
}

function* nulErrors(source: string): Generator<Diagnostic> {
  const contentEnd = source.search(/[^\s\0][\s\0]*$/) + 1;
  for (const { 0: found, index: start } of source.matchAll(/\0+/g)) {
    const span = { start, end: start + found.length };
    yield start >= contentEnd
      ? error(
          READER_RULES.trailingNul.id,
          "the module ends in a NUL byte, as when a C string is saved with its terminator. Remove it.",
          span,
        )
      : error(
          READER_RULES.nulByte.id,
          "there is a NUL byte in the middle of the text, and ptxas stops reading there. Remove it.",
          span,
        );
  }
}

/** Whether the text's first NUL is in a `//` comment, where every toolkit refuses it. */
export function hasNulInLineComment(source: string): boolean {
  const regions = source
    .slice(0, source.indexOf("\0") + 1)
    .match(anyPattern([STRING, ANY_COMMENT], "g"));
  const last = regions?.at(-1) ?? "";
  return last.endsWith("\0") && new RegExp(`^${LINE_COMMENT}`).test(last);
}
