import { createToken, Lexer, type TokenType } from "chevrotain";
import {
  keywordsTaking,
  OPAQUE_TYPES,
  POINTEE_SPACES,
  RESERVED_WORDS,
  STATE_SPACES,
  TYPE_BYTES,
} from "./keywords.js";
import { BLANKS, COMMENT, DWARF_LINE, STRING } from "./lexical.js";

/**
 * Every token type, in the order that the lexer tries them: of those that start alike, the
 * commonest first.
 */
export const TOKENS: TokenType[] = [];

/** Every word that starts with a dot, to suggest one for a misspelling. */
export const DOT_WORDS: string[] = [];

/** The label is what a syntax error calls the token. */
function token(
  name: string,
  label: string,
  pattern: RegExp | string,
  ...categories: TokenType[]
): TokenType {
  const type = createToken({ name, label, pattern, categories });
  TOKENS.push(type);
  return type;
}

function skip(name: string, pattern: RegExp | string): void {
  TOKENS.push(createToken({ name, pattern, group: Lexer.SKIPPED }));
}

/** Whole words only. A lookahead does what `longer_alt` would, without matching each word twice. */
function anyOf(words: readonly string[]): RegExp {
  return new RegExp(`(?:${words.join("|").replaceAll(".", "\\.")})(?![\\w$])`);
}

function keyword(name: string, words: readonly string[], ...categories: TokenType[]): TokenType {
  DOT_WORDS.push(...words);
  return token(name, words.map((word) => `\`${word}\``).join(" or "), anyOf(words), ...categories);
}

function dotted(words: readonly string[]): string[] {
  return words.map((word) => `.${word}`);
}

function except(words: readonly string[], others: readonly string[]): string[] {
  return words.filter((word) => !others.includes(word));
}

// Categories.
export const FunctionPrefix = token("FunctionPrefix", "a linkage", Lexer.NA);
export const VariablePrefix = token("VariablePrefix", "a linkage", Lexer.NA);
/** Begins a variable, and so ends a `.func` prototype that has no `;`. */
export const VariableStart = token("VariableStart", "a variable", Lexer.NA);
/** Begins a statement and appears nowhere else, so reading can resume there after an error. */
export const StatementStart = token("StatementStart", "a statement", Lexer.NA);
export const FunctionKind = token("FunctionKind", "`.entry` or `.func`", Lexer.NA);
export const Directive = token("Directive", "a directive", Lexer.NA);
export const ParameterName = token("ParameterName", "a parameter name", Lexer.NA);
export const Operand = token("Operand", "a string or an integer", Lexer.NA);
export const Expression = token("Expression", "a value", Lexer.NA);
/** A part of an expression that names nothing. */
export const Constant = token("Constant", "a constant", Lexer.NA, Expression);
export const StateSpace = token("StateSpace", "a state space", Lexer.NA, VariableStart);
export const Type = token("Type", "a type", Lexer.NA, Constant);
/** What may follow `.ptr`. */
export const Pointee = token("Pointee", "a state space", Lexer.NA);

/** Braces and all between them. The scanner finds these; the lexer never sees inside. */
export const Block = token("Block", "`{`", Lexer.NA);
/** A string or comment that the scanner found no end to. */
export const Unclosed = token("Unclosed", "an unclosed string", Lexer.NA);
/** What cuobjdump prints between modules. The scanner finds this too. */
export const Banner = token("Banner", "a cuobjdump banner", Lexer.NA, StatementStart);
/** Only its place at the start of a statement makes `call` an opcode. Anywhere else it is a name. */
export const Call = token("Call", "`call`", Lexer.NA);

// A pattern of one character is compared, not matched, and these two are a third of all tokens.
skip("Space", " ");
skip("LineFeed", "\n");
skip("Whitespace", new RegExp(BLANKS));
skip("Comment", new RegExp(COMMENT));
skip("LineMarker", /#[ \t]*(?:line[ \t]*)?\d+[ \t]+"[^"\n]*"(?:[ \t]+\d){0,99}[ \t\r]*\n/);
// A NUL, a byte order mark or a no-break space. Each is reported on its own, and reading goes on.
skip("Invisible", /\x00+|\xEF\xBB\xBF|\uFEFF|\xC2?\xA0/);

keyword("OtherSpace", dotted(except(STATE_SPACES, POINTEE_SPACES)), StateSpace);
token("DataType", "a type", anyOf(dotted(except(Object.keys(TYPE_BYTES), OPAQUE_TYPES))), Type);
export const Align = keyword("Align", [".align"], VariableStart);
export const Ptr = keyword("Ptr", [".ptr"]);
keyword("Entry", [".entry"], FunctionKind, StatementStart);
export const Func = keyword("Func", [".func"], FunctionKind, StatementStart);
export const Linkage = keyword(
  "Linkage",
  [".visible", ".extern", ".weak"],
  FunctionPrefix,
  VariablePrefix,
  VariableStart,
);

export const DimsDirective = keyword("DimsDirective", keywordsTaking("dims"), Directive);
export const ValueDirective = keyword("ValueDirective", keywordsTaking("value"), Directive);
export const FlagDirective = keyword("FlagDirective", keywordsTaking("none"), Directive);
export const ExplicitCluster = keyword(
  "ExplicitCluster",
  keywordsTaking("optional dims"),
  Directive,
);
export const Language = keyword("Language", keywordsTaking("strings or values"), Directive);
export const Pragma = keyword("Pragma", keywordsTaking("strings"));

// A constant bank of PTX 1.x.
token("ConstantBank", "`.const[2]`", /\.const\[\d+\]/, StateSpace, Pointee);
keyword("MemorySpace", dotted(except(POINTEE_SPACES, OPAQUE_TYPES)), StateSpace, Pointee);
token("OpaqueType", "an opaque type", anyOf(dotted(OPAQUE_TYPES)), Type, Pointee);
export const Vector = keyword("Vector", [".v2", ".v4"]);
export const Hidden = keyword("Hidden", [".hidden"], FunctionPrefix);
token("WeakExtern", "`.weakextern`", anyOf([".weakextern"]), FunctionPrefix);
keyword("Common", [".common"], VariablePrefix, VariableStart);
export const Attribute = keyword("Attribute", [".attribute"], VariableStart);
export const Unified = keyword("Unified", [".unified"]);
export const Managed = keyword("Managed", [".managed"]);
export const Uni = keyword("Uni", [".uni"]);
export const CallPrototype = keyword("CallPrototype", [".callprototype"]);
export const CallTargets = keyword("CallTargets", [".calltargets"]);

// ptxas reads the word and its number as one token, so no comment or line break may come between them.
export const Version = token(
  "Version",
  "`.version 8.0`",
  /\.version[ \t]+\d+\.\d+/,
  StatementStart,
);
export const BareVersion = keyword("BareVersion", [".version"], StatementStart);
export const Target = keyword("Target", [".target"], StatementStart);
export const AddressSize = keyword("AddressSize", [".address_size"], StatementStart);
export const File = keyword("File", [".file"], StatementStart);
export const Alias = keyword("Alias", [".alias"], StatementStart);
export const Section = keyword("Section", [".section"], StatementStart);
export const SourceSection = keyword(
  "SourceSection",
  [".nv_intermediate_source_section"],
  StatementStart,
);
export const MetadataSection = keyword("MetadataSection", [".metadata_section"], StatementStart);
export const Dwarf = token("Dwarf", "`@@DWARF`", new RegExp(DWARF_LINE), StatementStart);
export const UnknownWord = token(
  "UnknownWord",
  "a word that starts with a dot",
  /\.[A-Za-z_$][\w$]*/,
);

// Before Integer, because ptxas reads the `32.` of `32.maxnreg` as a float too.
export const Float = token(
  "Float",
  "a float",
  /0[fF][\da-fA-F]{8}|0[dD][\da-fA-F]{16}|(?:\d+\.\d*|\.\d+)(?:[eE][+-]?\d+)?|\d+[eE][+-]?\d+/,
  Constant,
);
export const Integer = token(
  "Integer",
  "an integer",
  /(?:0[xX][\da-fA-F]+|0[bB][01]+|0[0-7]*|[1-9]\d*)U?|WARP_SZ(?![\w$])/,
  Operand,
  Constant,
);
export const Quoted = token("Quoted", "a string in double quotes", new RegExp(STRING), Operand);
export const Reserved = token("Reserved", "a reserved word", anyOf(RESERVED_WORDS));
// Mangled names are most of a header's text, and V8 matches `\w` faster than any other class.
export const Identifier = token(
  "Identifier",
  "a name",
  /(?:[A-Za-z]|[_$%][\w$])\w*[\w$]*/,
  ParameterName,
  Expression,
);
export const Underscore = token("Underscore", "`_`", "_", ParameterName);

export const Comma = token("Comma", "`,`", ",");
export const Semicolon = token("Semicolon", "`;`", ";");
export const LParen = token("LParen", "`(`", "(", Constant);
export const RParen = token("RParen", "`)`", ")", Constant);
export const LBracket = token("LBracket", "`[`", "[");
export const RBracket = token("RBracket", "`]`", "]");
export const LAngle = token("LAngle", "`<`", "<", Constant);
export const RAngle = token("RAngle", "`>`", ">", Constant);
export const Equals = token("Equals", "`=`", "=", Constant);
export const Colon = token("Colon", "`:`", ":", Constant);
token("Operator", "an operator", /[-+*/%&|^~!?]/, Constant);

/** Anything else, so that the lexer never fails and the parser reports every error. */
export const Stray = token("Stray", "a stray character", /[\x80-\uffff]+|[\x00-\x7f]/);

export function createLexer(validate: boolean): Lexer {
  return new Lexer(TOKENS, {
    positionTracking: "onlyOffset",
    ensureOptimizations: true,
    skipValidations: !validate,
  });
}
