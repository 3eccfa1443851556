import { getOrAdd } from "../text/group.js";
import { withoutParameters, withoutVoid } from "./shorten.js";

/** Stands for the part of a name that a label leaves out. */
const GAP = "...";

/** A word with the signs after it. Only a long word is split at its underscores. */
const PART = /-?(?:(?<!\w)\w{1,32}(?!\w)(?: \w+)*|[^\W_]+_*|_+)[^\w-]*|\W/g;

interface Index {
  /** The names that have each word, each also as a label is matched against it. */
  readonly holders: Map<string, { readonly name: string; readonly matched: string }[]>;
  /** How many names have each short form. */
  readonly forms: Map<string, number>;
}

/** Short forms of demangled names, each of which means only its own name among them all. */
export class Labels {
  private readonly names: readonly string[];
  /** Few tables need it. */
  private index: Index | undefined;

  constructor(names: Iterable<string>) {
    this.names = [...new Set(names)];
  }

  /** A label is longer than `width` if no shorter one tells its name from the others. */
  of(name: string, width: number): string {
    if (name.length <= width) return name;
    const { forms } = (this.index ??= indexOf(this.names));
    return (
      shortForms(name).find((form) => form.length <= width && forms.get(form) === 1) ??
      this.withGaps(name, width)
    );
  }

  /** Keeps the function's own name, then what tells it from the others, then its rarest parts. */
  private withGaps(name: string, width: number): string {
    const { parts, own, ownEnd, end } = split(name);
    const holders = parts.map(
      (part) =>
        wordsOf(part)
          .map((word) => this.index!.holders.get(word) ?? [])
          .sort((a, b) => a.length - b.length)[0] ?? [],
    );
    const byRarity = [...parts.keys()]
      .filter(
        (at) =>
          holders[at]!.length > 0 &&
          at >= own &&
          at < Math.max(end, ownEnd) &&
          parts.indexOf(parts[at]!, own) === at,
      )
      .sort((a, b) => holders[a]!.length - holders[b]!.length);
    const rarest = byRarity[0] ?? own;
    const kept = new Set([own, rarest]);
    const label = (): string => labelOf(parts, kept, own);
    if (parts.slice(own, ownEnd).join("").length <= (2 * width) / 3) {
      for (let at = own; at < ownEnd; at++) kept.add(at);
    }

    const required = new Set(kept);
    const rivals = (holders[rarest] ?? []).filter((other) => other.name !== name);
    const rivalFrom = (start: number): number => {
      const pieces = squeeze(label()).split(GAP);
      return rivals.findIndex(({ matched }, index) => index >= start && hasPieces(matched, pieces));
    };
    for (let at = rivalFrom(0); at >= 0 && kept.size < parts.length; at = rivalFrom(at)) {
      const theirs = partsOf(rivals[at]!.name);
      const differs = parts.findIndex((part, index) => part !== theirs[index]);
      // Where that part alone is not enough, its place shows by the parts before it.
      const next = parts.findLastIndex((_, index) => index <= differs && !kept.has(index));
      kept.add(next >= 0 ? next : parts.findIndex((_, index) => !kept.has(index)));
    }
    // A later part may have made an earlier one needless.
    for (const at of [...kept].filter((each) => !required.has(each))) {
      if (label().length > width && kept.delete(at) && rivalFrom(0) >= 0) kept.add(at);
    }
    for (const at of byRarity.filter((each) => !kept.has(each) && !parts[each]!.endsWith("::"))) {
      kept.add(at);
      if (label().length <= width) continue;
      kept.delete(at);
      break;
    }
    return label();
  }
}

/** Whether a label with gaps, and without spaces, stands for a demangled name. */
export function fitsLabel(label: string, name: string): boolean {
  return label.includes(GAP) && hasPieces(squeeze(withoutVoid(name)), label.split(GAP));
}

function hasPieces(whole: string, pieces: readonly string[]): boolean {
  const [first, last] = [pieces[0]!, pieces.at(-1)!];
  const own = whole.startsWith(first) ? 0 : ownNameAt(whole);
  if (!whole.startsWith(first, own)) return false;
  let at = own + first.length;
  const startsWord = (found: number): boolean => !/[^\W_]/.test(whole[found - 1] ?? "");
  for (const part of pieces.slice(1, -1)) {
    let found = whole.indexOf(part, at);
    while (found >= 0 && found < whole.length && !startsWord(found)) {
      found = whole.indexOf(part, found + 1);
    }
    if (found < 0) return false;
    at = found + part.length;
  }
  const lastAt = whole.length - last.length;
  return last === "" || (at <= lastAt && whole.endsWith(last) && startsWord(lastAt));
}

/** Without its parameters, and then without its namespace too. */
export function shortForms(name: string): string[] {
  const bare = withoutParameters(name);
  return [...new Set([bare, bare.slice(ownNameAt(bare))])];
}

export function squeeze(name: string): string {
  return name.replaceAll(" ", "");
}

/** After the namespaces. The hash that ends a name of Rust is not its own name. */
function ownNameAt(name: string): number {
  return /^(?:(?:\w+|\(anonymous ?namespace\))::(?!h[\da-f]{16}$))*/.exec(name)![0].length;
}

/** The parts of a name, with where its own name starts and ends, and where its parameters start. */
function split(name: string): { parts: string[]; own: number; ownEnd: number; end: number } {
  const whole = withoutVoid(name);
  const partsBefore = (offset: number): number => whole.slice(0, offset).match(PART)?.length ?? 0;
  const start = ownNameAt(whole);
  return {
    parts: partsOf(name),
    own: partsBefore(start),
    ownEnd: partsBefore(start + /^\w*/.exec(whole.slice(start))![0].length),
    end: partsBefore(withoutParameters(name).length),
  };
}

function wordsOf(text: string): string[] {
  return text.match(/[^\W_]+/g) ?? [];
}

function partsOf(name: string): string[] {
  return withoutVoid(name).match(PART) ?? [];
}

function indexOf(names: readonly string[]): Index {
  const { holders, forms }: Index = { holders: new Map(), forms: new Map() };
  for (const name of names) {
    const holder = { name, matched: squeeze(withoutVoid(name)) };
    for (const word of new Set(wordsOf(name))) getOrAdd(holders, word, () => []).push(holder);
    for (const form of shortForms(name)) forms.set(form, (forms.get(form) ?? 0) + 1);
  }
  return { holders, forms };
}

/** The namespace goes without a mark, unless nothing else is left out. */
function labelOf(parts: readonly string[], kept: ReadonlySet<number>, own: number): string {
  const from = (start: number): string => {
    let [text, isInGap] = ["", false];
    for (let at = start; at < parts.length; at++) {
      if (kept.has(at)) text += parts[at]!;
      else if (!isInGap) text = text.trimEnd() + GAP;
      isInGap = !kept.has(at);
    }
    return text;
  };
  const hasNamespace = [...kept].some((at) => at < own);
  return hasNamespace || kept.size === parts.length - own ? from(0) : from(own);
}
