import type { IToken } from "chevrotain";
import type * as cst from "../../grammar/cst.js";
import { DIRECTIVES, STATE_SPACES, TYPE_BYTES } from "../../grammar/keywords.js";
import { DOT_WORDS, Quoted } from "../../grammar/tokens.js";
import { error, type Diagnostic } from "../text/diagnostic.js";
import { didYouMean, quote } from "../text/phrase.js";
import { detach } from "../text/source-text.js";
import type { Span } from "../text/span.js";
import type {
  Alias,
  Attribute,
  FunctionHeader,
  Parameter,
  ParameterType,
  PointeeSpace,
  StateSpace,
} from "./ast.js";
import type { Dim3, DirectiveOf, FunctionHeaderDirective, PrefixDirective } from "./directive.js";
import { integerLiteral, isPowerOfTwo, MAX_OPERAND, MAX_UNIFIED_ID } from "./integer.js";
import { spanOf } from "./lex.js";
import { READER_RULES } from "./reader-rules.js";

// CST to AST. What parses but has no meaning, such as an integer too large, is added to `diagnostics`.

const KINDS = new Map<string, string>(
  Object.entries(DIRECTIVES).map(([kind, { keyword }]) => [keyword, kind]),
);

/** Each node gets the table's own string, which is faster to compare and to look up than a slice. */
const WORDS = new Map<string, string>(
  [...STATE_SPACES, ...Object.keys(TYPE_BYTES)].map((word) => [`.${word}`, word]),
);

/** Optional fields are assigned only if they are present. */
export type Draft<T> = { -readonly [K in keyof T]: T[K] };

/** From the first of some tokens to the last of others. Tracking every node's place costs more. */
export function spanOver(first: readonly IToken[], last: readonly IToken[]): Span {
  return { start: first[0]!.startOffset, end: spanOf(last[last.length - 1]!).end };
}

export function lowerHeader(
  { children }: cst.HeaderCstNode,
  diagnostics: Diagnostic[],
): FunctionHeader {
  const { FunctionPrefix, FunctionKind, attribute, returns, Identifier, params, directive } =
    children;
  const kind = FunctionKind[0]!.image === ".entry" ? "entry" : "func";
  const header: Draft<Partial<FunctionHeader>> = { kind, name: Identifier[0]!.image };
  if (attribute) header.attribute = lowerAttribute(attribute[0]!, diagnostics);
  if (returns?.[0]!.children.parameter) header.returns = lowerList(returns[0], diagnostics);
  // An empty return list leaves no trace in the tree for a rule to find.
  else if (returns && kind === "entry") diagnostics.push(emptyReturns(returns[0]!));
  header.params = lowerList(params?.[0], diagnostics);
  header.directives = lowerDirectives(children, diagnostics);
  header.span = spanOver(
    FunctionPrefix ?? FunctionKind,
    directive ? lastOf(directive.at(-1)!) : (params?.[0]!.children.RParen ?? Identifier),
  );
  return header as FunctionHeader;
}

function emptyReturns({ children }: cst.ParameterListCstNode): Diagnostic {
  const message = "expected a kernel name after `.entry`, found `()`. Remove the return list.";
  return error(
    READER_RULES.unexpectedToken.id,
    message,
    spanOver(children.LParen, children.RParen!),
  );
}

function lowerDirectives(
  { FunctionPrefix = [], directive = [] }: cst.HeaderCstChildren,
  diagnostics: Diagnostic[],
): FunctionHeaderDirective[] {
  const directives: FunctionHeaderDirective[] = lowerPrefix(FunctionPrefix);
  for (const node of directive) {
    const known = lowerDirective(node, diagnostics);
    if (known) directives.push(known);
  }
  return directives;
}

export function lowerPrefix(tokens: readonly IToken[]): PrefixDirective[] {
  const directives: PrefixDirective[] = [];
  tokens.forEach((token, index) => {
    const word = token.image.slice(1);
    const joins = word === "extern" && tokens[index - 1]?.image === ".weak";
    const span = joins
      ? { start: directives.pop()!.span!.start, end: spanOf(token).end }
      : spanOf(token);
    if (word === "visible" || word === "hidden") {
      directives.push({ kind: "Visibility", visibility: word, span });
    } else {
      directives.push({
        kind: "Linkage",
        linkage: word === "weak" || (word === "extern" && !joins) ? word : "weak_extern",
        span,
      });
    }
  });
  return directives;
}

export function lowerDirective(
  node: cst.DirectiveCstNode,
  diagnostics: Diagnostic[],
): FunctionHeaderDirective | undefined {
  const { keyword, dims, Integer, Operand, pragma } = node.children;
  if (pragma) return lowerPragma(pragma[0]!);
  const word = keyword![0]!;
  const kind = KINDS.get(word.image);
  if (!kind) {
    diagnostics.push(unknownDirective(word));
    return undefined;
  }
  const directive: Record<string, unknown> = { kind };
  if (dims) directive["dims"] = lowerDims(dims[0]!, diagnostics);
  if (Integer) directive["value"] = lowerInteger(Integer[0]!, diagnostics);
  if (Operand) {
    directive["values"] = Operand.map((token) =>
      token.tokenType === Quoted ? unquote(token) : lowerInteger(token, diagnostics),
    );
  }
  directive["span"] = spanOver(keyword!, lastOf(node));
  // The grammar pairs each keyword with the operands that DIRECTIVES gives it.
  return directive as FunctionHeaderDirective;
}

/** The group of tokens that ends a directive. */
function lastOf(directive: cst.DirectiveCstNode): readonly IToken[] {
  const { pragma, dims, Integer, Operand, keyword } = directive.children;
  return (
    pragma?.[0]!.children.Semicolon ?? dims?.[0]!.children.Integer ?? Integer ?? Operand ?? keyword!
  );
}

export function unknownDirective(word: IToken): Diagnostic {
  const advice = didYouMean(word.image, DOT_WORDS) || ". Check its spelling, or remove it.";
  return error(
    READER_RULES.unknownDirective.id,
    `unknown directive ${quote(word.image)}${advice}`,
    spanOf(word),
  );
}

export function lowerPragma(node: cst.PragmaCstNode): DirectiveOf<"Pragma"> {
  return {
    kind: "Pragma",
    values: node.children.Quoted.map(unquote),
    span: spanOver(node.children.Pragma, node.children.Semicolon),
  };
}

export function lowerAlias(node: cst.AliasCstNode): Alias {
  const [name, aliasee] = node.children.Identifier.map((token) => detach(token.image));
  return {
    name: name!,
    aliasee: aliasee!,
    span: spanOver(node.children.Alias, node.children.Semicolon),
  };
}

export function lowerInteger(token: IToken, diagnostics: Diagnostic[]): number {
  const value = Number(integerLiteral(token.image));
  if (value <= MAX_OPERAND) return value;
  diagnostics.push(overflow(token, 32));
  return MAX_OPERAND;
}

function lowerId(token: IToken, diagnostics: Diagnostic[]): string {
  const literal = integerLiteral(token.image);
  // Number goes first because BigInt is slow on a very long literal.
  if (Number(literal) <= 2 ** 64 && BigInt(literal) <= MAX_UNIFIED_ID) {
    return String(BigInt(literal));
  }
  diagnostics.push(overflow(token, 64));
  return String(MAX_UNIFIED_ID);
}

function overflow(token: IToken, bits: 32 | 64): Diagnostic {
  const limit = bits === 32 ? MAX_OPERAND : MAX_UNIFIED_ID;
  const message = `${quote(token.image)} does not fit in ${bits} bits. Use a value up to ${limit}.`;
  return error(READER_RULES.integerOverflow.id, message, spanOf(token));
}

export function lowerList(
  node: cst.ParameterListCstNode | undefined,
  diagnostics: Diagnostic[],
): Parameter[] {
  return node?.children.parameter?.map((child) => lowerParameter(child, diagnostics)) ?? [];
}

function lowerParameter({ children }: cst.ParameterCstNode, diagnostics: Diagnostic[]): Parameter {
  const { Hidden, qualifier, StateSpace, Vector, Type, ParameterName, RBracket } = children;
  const name = ParameterName[0]!.image;
  const type = wordOf(Type[0]!) as ParameterType;
  const word = Hidden ?? StateSpace ?? Vector ?? Type;
  const span = spanOver(
    qualifier ? earlierOf(word, qualifier[0]!) : word,
    RBracket ?? ParameterName,
  );
  const param: Draft<Parameter> = StateSpace
    ? { name, type, space: wordOf(StateSpace[0]!) as StateSpace, span }
    : { name, type, span };
  if (qualifier) addQualifiers(param, qualifier, diagnostics);
  if (Vector) param.vector = Vector[0]!.image === ".v2" ? 2 : 4;
  if (RBracket) param.length = children.length ? lowerInteger(children.length[0]!, diagnostics) : 0;
  if (children.Ptr) {
    param.ptr = children.Pointee ? { space: wordOf(children.Pointee[0]!) as PointeeSpace } : {};
  }
  if (children.pointeeAlign) {
    param.pointeeAlign = lowerInteger(children.pointeeAlign[0]!, diagnostics);
  }
  if (Hidden) param.hidden = true;
  return param;
}

function addQualifiers(
  param: Draft<Parameter>,
  qualifiers: readonly cst.QualifierCstNode[],
  diagnostics: Diagnostic[],
): void {
  qualifiers.forEach(({ children: { Integer, attribute } }) => {
    if (Integer) param.align = decidingAlign(param.align, lowerInteger(Integer[0]!, diagnostics));
    else param.attribute = lowerAttribute(attribute![0]!, diagnostics);
  });
}

/** A qualifier may come before the state space or after it. */
function earlierOf(word: readonly IToken[], { children }: cst.QualifierCstNode): readonly IToken[] {
  const qualifying = children.Align ?? children.attribute![0]!.children.Attribute;
  return qualifying[0]!.startOffset < word[0]!.startOffset ? qualifying : word;
}

/** Without its dot. Only a bank, `.const[2]`, is not in the table. */
export function wordOf({ image }: IToken): string {
  return WORDS.get(image) ?? "const";
}

/** The largest alignment applies, but an illegal one is kept so that lint reports it. */
export function decidingAlign(earlier: number | undefined, later: number): number {
  if (earlier === undefined || !isPowerOfTwo(later)) return later;
  return isPowerOfTwo(earlier) ? Math.max(earlier, later) : earlier;
}

function lowerAttribute(node: cst.AttributeCstNode, diagnostics: Diagnostic[]): Attribute {
  const [first, second] = node.children.Integer?.map((token) => lowerId(token, diagnostics)) ?? [];
  const span = spanOver(node.children.Attribute, node.children.RParen);
  return first && second
    ? { kind: "unified", ids: [first, second], span }
    : { kind: "managed", span };
}

function lowerDims(node: cst.DimsCstNode, diagnostics: Diagnostic[]): Dim3 {
  const { 0: first, 1: second, 2: third } = node.children.Integer;
  const x = lowerInteger(first!, diagnostics);
  if (!second) return { x };
  const y = lowerInteger(second, diagnostics);
  return third ? { x, y, z: lowerInteger(third, diagnostics) } : { x, y };
}

function unquote({ image }: IToken): string {
  return detach(image.slice(1, -1));
}
