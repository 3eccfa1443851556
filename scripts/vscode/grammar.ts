import { RESERVED_WORDS, STATE_SPACES, TYPE_BYTES } from "../../grammar/keywords.js";
import { LINE_COMMENT } from "../../grammar/lexical.js";
import { DOT_WORDS, Float, Identifier, Integer } from "../../grammar/tokens.js";

const sourceOf = ({ PATTERN }: typeof Identifier): string => `(?:${(PATTERN as RegExp).source})`;

function anyOf(words: readonly string[]): string {
  return `(?:${words.map((word) => word.replace(".", "\\.")).join("|")})(?![\\w$])`;
}

/** A TextMate grammar, from the lexer's own words and patterns. */
export function textMateGrammar(): object {
  const name = sourceOf(Identifier);
  const dotted = (words: readonly string[]): string => anyOf(words.map((word) => `.${word}`));
  const patterns: readonly (readonly [scope: string, match: string])[] = [
    ["comment.line.double-slash", LINE_COMMENT],
    ["entity.name.label", `${name}(?=\\s*:(?!:))`],
    ["variable.other.register", "%[\\w$]+"],
    ["constant.language", anyOf(RESERVED_WORDS)],
    // An instruction is the first word of its statement, with no `(` or `,` after it.
    [
      "keyword.control.instruction",
      "(?:(?<=^|[;{}:])|(?<=\\s)(?=[a-z]\\w*\\.[a-z]|bra\\s|ret;))\\s*[a-z]\\w*(?=\\.|\\s+[^\\s(,]|;|\\s*$)",
    ],
    ["entity.name.function", `${name}(?=\\s*\\()`],
    ["variable.other", name],
    ["storage.type", dotted(Object.keys(TYPE_BYTES))],
    ["storage.modifier", dotted(STATE_SPACES)],
    ["keyword.other.directive", anyOf(DOT_WORDS)],
    ["constant.numeric", `${sourceOf(Float)}|${sourceOf(Integer)}`],
    ["support.type.modifier", "\\.[\\w:]+"],
  ];
  return {
    name: "PTX",
    scopeName: "source.ptx",
    patterns: [
      { name: "comment.block.ptx", begin: "/\\*", end: "\\*/" },
      { name: "string.quoted.double.ptx", begin: '"', end: '"' },
      ...patterns.map(([scope, match]) => ({ name: `${scope}.ptx`, match })),
    ],
  };
}
