import { ANY_COMMENT, anyPattern, LINE_MARKER, NAME } from "../../grammar/lexical.js";
import type { SourceText } from "../text/source-text.js";
import type { Span } from "../text/span.js";
import type { ConstantType } from "./call.js";
import { constantType } from "./constant.js";
import { lex } from "./lex.js";
import { MAX_HEADER_LENGTH } from "./limits.js";

/** What follows a variable's `=`, or an item of that. */
export type InitialValue = { readonly span: Span } & (
  | { readonly kind: "list"; readonly items: InitialValue[] }
  /** A table can have millions of plain integers, so a run of them is one item. */
  | { readonly kind: "constant"; readonly type: ConstantType; readonly count: number }
  /** `name`, `generic(name)` or `name+4`, perhaps inside a mask such as `0xFF00(…)`. */
  | {
      readonly kind: "address";
      readonly name: string;
      readonly generic: boolean;
      readonly offset: boolean;
      readonly mask: string | undefined;
    }
  /** `width = 4`, for a texture, a sampler or a surface. */
  | { readonly kind: "field"; readonly name: string }
);

const NOT_CODE = anyPattern([ANY_COMMENT, LINE_MARKER], "g");
const PART = /\s*(?:((?:\d+,\s*){2,4096})(?=\d)|([{},])|([^{},]+))/y;
const SYMBOL = `(?!WARP_SZ)${NAME}`;
const FIELD = new RegExp(`^(${SYMBOL})=(?!=)`);
const MASKED = /^(\d\w*)\((.*)\)$/;
const ADDRESS = new RegExp(String.raw`^(?:generic\((${SYMBOL})\)|(${SYMBOL}))(\+.+)?$`);

export function readInitializer(text: SourceText, span: Span): InitialValue {
  const source = text
    .slice(span.start, span.end)
    .replace(NOT_CODE, ({ length }) => " ".repeat(length));
  const open: InitialValue[][] = [[]];
  let last = ",";
  PART.lastIndex = 0;
  for (let found; (found = PART.exec(source));) {
    const [, run, mark, item] = found;
    const written = run ?? mark ?? item!;
    const start = span.start + PART.lastIndex - written.length;
    const at = { start, end: start + written.trimEnd().length };
    const items = open.at(-1)!;
    const needsComma = last !== "," && last !== "{";
    const isEnd = mark === "," || mark === "}";
    if (isEnd !== needsComma && last + written !== "{}") {
      items.push({ kind: "constant", type: "invalid", count: 0, span: at });
    }
    if (mark === "{") {
      open.push([]);
      items.push({ kind: "list", items: open.at(-1)!, span: at });
    } else if (mark === "}" && open.length > 1) open.pop();
    else if (run) items.push({ kind: "constant", type: "integer", count: commasIn(run), span: at });
    else if (item) items.push(valueOf(item, at));
    last = run ? "," : written;
  }
  return open[0]![0]!;
}

function commasIn(text: string): number {
  let count = 0;
  for (let at = 0; (at = text.indexOf(",", at) + 1) > 0;) count++;
  return count;
}

function valueOf(item: string, span: Span): InitialValue {
  const text = item.replace(/\s+/g, "");
  const field = FIELD.exec(text)?.[1];
  if (field) return { kind: "field", name: field, span };
  const [, mask, inner = text] = MASKED.exec(text) ?? [];
  const [, generic, name = generic, offset] = ADDRESS.exec(inner) ?? [];
  if (name) return { kind: "address", name, generic: !!generic, offset: !!offset, mask, span };
  const type = item.length > MAX_HEADER_LENGTH ? "unknown" : constantType(lex(item, 0));
  return { kind: "constant", type, count: 1, span };
}

/** The items of an initialiser that are no lists, in no fixed order. */
export function* leavesOf(value: InitialValue): Generator<InitialValue> {
  const pending = [value];
  for (const each of pending) {
    if (each.kind !== "list") yield each;
    else for (const item of each.items) pending.push(item);
  }
}
