import {
  ANY_COMMENT,
  anyPattern,
  DWARF_LINE,
  LINE_MARKER,
  STRING,
  NAME,
} from "../../../grammar/lexical.js";
import {
  parametersOf,
  type PtxFunction,
  type SourceModule,
  spanOfFunction,
} from "../../syntax/ast.js";
import { BodyReader } from "../../syntax/body.js";
import { nameSpan } from "../../syntax/header-text.js";
import { partitionPoint } from "../../text/group.js";
import type { Span } from "../../text/span.js";

const NO_NAMES = [ANY_COMMENT, STRING, LINE_MARKER, DWARF_LINE, String.raw`\.loc\b[^\n;{}]*`];
/** A name, with the `:` of a label. Words after a dot, and numbers, are stepped over. */
const TOKEN = anyPattern(
  [...NO_NAMES, String.raw`(${NAME})(\s*:(?!:))?`, String.raw`(?:::|[.\d])[\w$]*`, "[{};@]"],
  "g",
);

/** Each place where a name means what it does at module scope, or else the parameter of `owner`. With `near`, only the function there is searched. */
export function mentionsOf(
  module: SourceModule,
  name: string,
  owner?: PtxFunction,
  near?: number,
): Span[] {
  const text = module.text.toString();
  const inFunction = (fn: PtxFunction): Span[] => {
    const isHidden = fn !== owner && parametersOf(fn.header).some((param) => param.name === name);
    const own = nameSpan(module, fn.header);
    const inHeader =
      fn === owner
        ? namesIn(text, fn.header.span!, name).filter(({ start }) => start !== own.start)
        : fn.header.name === name
          ? [own]
          : [];
    return isHidden || !fn.body ? inHeader : [...inHeader, ...inBody(module, fn.body, name)];
  };
  const only = owner ?? (near === undefined ? undefined : functionAt(module, near));
  if (only) return inFunction(only);
  const found: Span[] = [];
  let done = 0;
  for (const fn of module.functions) {
    const { start, end } = spanOfFunction(fn);
    found.push(...namesIn(text, { start: done, end: start }, name));
    if (text.slice(start, end).includes(name)) for (const span of inFunction(fn)) found.push(span);
    done = end;
  }
  return [...found, ...namesIn(text, { start: done, end: text.length }, name)];
}

/** The function whose header or body has an offset. */
export function functionAt({ functions }: SourceModule, offset: number): PtxFunction | undefined {
  const fn = functions[partitionPoint(functions, ({ header }) => header.span!.start <= offset) - 1];
  return fn && offset <= spanOfFunction(fn).end ? fn : undefined;
}

function namesIn(text: string, { start, end }: Span, name: string): Span[] {
  const part = text.slice(start, end);
  return (part.includes(name) ? [...part.matchAll(TOKEN)] : [])
    .filter((match) => match[1] === name)
    .map(({ index }) => ({ start: start + index, end: start + index + name.length }));
}

/** Not an opcode, and not where a block has a variable or a label of that name. */
function inBody(module: SourceModule, body: Span, name: string): Span[] {
  const declared = [...new BodyReader(module).statementsOf(body)].flatMap((statement) =>
    statement.kind === "Variables"
      ? statement.variables.flatMap((each) => (each.name === name ? each.span!.start : []))
      : [],
  );
  const found: Span[] = [];
  /** For each open block: whether the name is hidden there, and how many had been found when it began. */
  const blocks = [{ isHidden: false, from: 0 }];
  let [isAtStart, isGuard] = [true, false];
  for (const { 0: token, 1: word, 2: colon, index } of module.text
    .slice(body.start, body.end)
    .matchAll(TOKEN)) {
    const [block, start] = [blocks.at(-1)!, body.start + index];
    if (start >= (declared[0] ?? Infinity) && declared.shift() !== undefined) block.isHidden = true;
    if (token === "{" && isAtStart) blocks.push({ isHidden: block.isHidden, from: found.length });
    else if (token === "}" && isAtStart && blocks.length > 1) blocks.pop();
    else if (word === name && colon) {
      // A label is known in all of its block.
      found.length = block.from;
      block.isHidden = true;
    } else if (word === name && !block.isHidden && (isGuard || !isAtStart)) {
      found.push({ start, end: start + name.length });
    }
    if (token === ";") isAtStart = true;
    else if ((word && !colon && !isGuard) || /^\.(?!loc\b)/.test(token)) isAtStart = false;
    isGuard = token === "@";
  }
  return found;
}
