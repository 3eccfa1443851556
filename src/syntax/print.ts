import {
  DIRECTIVES,
  POINTEE_SPACES,
  RESERVED_WORDS,
  STATE_SPACES,
  TYPE_BYTES,
} from "../../grammar/keywords.js";
import { requireString } from "../text/argument.js";
import { quote } from "../text/phrase.js";
import type { Span } from "../text/span.js";
import { UsageError } from "../text/usage-error.js";
import type { Attribute, FunctionHeader, Parameter } from "./ast.js";
import {
  DIRECTIVE_KINDS,
  isPrefix,
  keywordOf,
  operandsOf,
  type Dim3,
  type FunctionHeaderDirective,
} from "./directive.js";
import { MAX_OPERAND, MAX_UNIFIED_ID } from "./integer.js";

/** One line of the canonical layout. */
export interface Line {
  /** What the line holds, to find it again in a changed header: `"("`, `"param n"`. */
  readonly key: string;
  readonly text: string;
  /** Where its parameter or directive was in the source. */
  readonly span?: Span | undefined;
}

/**
 * Canonical PTX for a header, up to its `{` or `;`. Throws a UsageError on a value that cannot be
 * written in PTX.
 */
export function printHeader(header: FunctionHeader): string {
  return linesOf(header, "definition")
    .map(({ text }) => text)
    .join("\n");
}

/** Canonical PTX for a directive. Throws a UsageError on a value that cannot be written in PTX. */
export function printDirective(directive: FunctionHeaderDirective): string {
  const keyword = DIRECTIVE_KINDS.includes(directive.kind) && keywordOf(directive);
  if (!keyword) throw unprintable("the directive", JSON.stringify(directive));
  const operands = isPrefix(directive) ? "none" : DIRECTIVES[directive.kind].operands;
  if (!HAS_OPERANDS[operands](directive)) throw unprintable("the operands of", keyword);
  const printed = operandsOf(directive).map((operand) =>
    typeof operand === "string" && "values" in directive ? string(operand) : integer(operand),
  );
  return printed.length > 0
    ? `${keyword} ${printed.join(", ")}${directive.kind === "Pragma" ? ";" : ""}`
    : keyword;
}

interface Operands {
  readonly kind: string;
  readonly value?: unknown;
  readonly dims?: Partial<Dim3>;
  readonly values?: readonly unknown[];
}

/**
 * The types say all this too, but a node from JSON or from plain JavaScript was never type-checked.
 */
const HAS_OPERANDS = {
  none: ({ value, dims, values }: Operands): boolean => (value ?? dims ?? values) === undefined,
  value: ({ value }: Operands): boolean => value !== undefined,
  dims: ({ dims }: Operands): boolean =>
    dims?.x !== undefined && (dims.y !== undefined || dims.z === undefined),
  "optional dims": (node: Operands): boolean => HAS_OPERANDS.none(node) || HAS_OPERANDS.dims(node),
  strings: ({ values = [] }: Operands): boolean =>
    values.length > 0 && values.every((value) => typeof value === "string"),
  "strings or values": ({ values = [] }: Operands): boolean => values.length > 0,
};

/** The layout is nvcc's, which opens the parameters of a prototype on a line of their own. */
export function linesOf(header: FunctionHeader, form: "definition" | "prototype"): Line[] {
  const { attribute, returns = [], params, directives } = header;
  const signature = [
    ...directives.filter(isPrefix).map(printDirective),
    word(header.kind, ["entry", "func"]),
    ...(attribute ? [printAttribute(attribute)] : []),
    ...(returns.length > 0 ? [`(${returns.map(printParameter).join(", ")})`] : []),
    identifier(header.name),
  ].join(" ");
  const open = params.length > 0 ? "(" : "()";
  return [
    ...(form === "prototype"
      ? [
          { key: "signature", text: signature },
          { key: "(", text: open },
        ]
      : [{ key: "signature", text: signature + open }]),
    ...params.map((param, index) => ({
      key: `param ${param.name}`,
      text: `\t${printParameter(param)}${index < params.length - 1 ? "," : ""}`,
      span: param.span,
    })),
    ...(params.length > 0 ? [{ key: ")", text: ")" }] : []),
    ...directives
      .filter((directive) => !isPrefix(directive))
      .map((directive) => ({
        key: `directive ${directive.kind}`,
        text: printDirective(directive),
        span: directive.span,
      })),
  ];
}

const TYPES = Object.keys(TYPE_BYTES);

export function printParameter(param: Parameter): string {
  const { hidden, attribute, align, vector, ptr, pointeeAlign, name, length } = param;
  // A parsed parameter prints as it was written, even if it is invalid.
  const space = param.space ?? (param.span ? undefined : "param");
  const words = [
    hidden && ".hidden",
    space && word(space, STATE_SPACES),
    attribute && printAttribute(attribute),
    align !== undefined && `.align ${integer(align)}`,
    vector !== undefined && word(`v${vector}`, ["v2", "v4"]),
    word(param.type, TYPES),
    ptr && ".ptr",
    ptr?.space && word(ptr.space, POINTEE_SPACES),
    pointeeAlign !== undefined && `.align ${integer(pointeeAlign)}`,
    name === "_" ? name : identifier(name),
  ];
  const brackets = length === undefined ? "" : `[${length === 0 ? "" : integer(length)}]`;
  return words.filter(Boolean).join(" ") + brackets;
}

function printAttribute(attribute: Attribute): string {
  if (attribute.kind === "managed") return ".attribute(.managed)";
  const bad = attribute.ids.find(
    (id) => !/^(?:0|[1-9]\d*)$/.test(id) || BigInt(id) > MAX_UNIFIED_ID,
  );
  if (bad !== undefined) throw unprintable("the `.unified` id", bad);
  return `.attribute(.unified(${attribute.ids.join(", ")}))`;
}

function word(text: string, known: readonly string[]): string {
  if (!known.includes(text)) throw unprintable("the word", `.${text}`);
  return `.${text}`;
}

function identifier(name: string): string {
  requireString("name", name);
  const reserved: readonly string[] = RESERVED_WORDS;
  if (!/^(?:[A-Za-z]|[_$%][\w$])[\w$]*$/.test(name) || reserved.includes(name)) {
    throw unprintable("the name", name);
  }
  return name;
}

function integer(value: string | number): string {
  const fits =
    typeof value === "number" && Number.isInteger(value) && value >= 0 && value <= MAX_OPERAND;
  if (!fits) throw unprintable("the unsigned 32-bit integer", String(value));
  return String(value);
}

/** There are no escapes, so a quote cannot appear in a string. */
function string(value: string): string {
  if (value.includes('"')) throw unprintable("the string", value);
  return `"${value}"`;
}

function unprintable(what: string, text: string): UsageError {
  return new UsageError(`${what} ${quote(text)} cannot be written in PTX`);
}
