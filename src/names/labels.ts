import { withoutParameters } from "./shorten.js";

/** Stands for the part of a name that a label leaves out. */
const GAP = "...";

/** A word with the signs after it. Only a long word is split at its underscores. */
const PART = /(?:(?<!\w)\w{1,32}(?!\w)(?: \w+)*|[^\W_]+_*|_+)\W*|\W+/g;

/** Short forms of demangled names, each of which means only its own name among them all. */
export class Labels {
  private readonly names: readonly string[];
  /** The names that have each part, and how many have each short form. Few tables need them. */
  private index:
    { readonly holders: Map<string, string[]>; readonly forms: Map<string, number> } | undefined;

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
    const holdersOf = (at: number): string[] => this.index!.holders.get(parts[at]!) ?? [];
    const byRarity = [...parts.keys()]
      .filter(
        (at) => at >= own && at < Math.max(end, ownEnd) && parts.indexOf(parts[at]!, own) === at,
      )
      .sort((a, b) => holdersOf(a).length - holdersOf(b).length);
    const rarest = byRarity[0] ?? own;
    const kept = new Set([own, rarest]);
    const label = (): string => labelOf(parts, kept, own);
    if (parts.slice(own, ownEnd).join("").length <= (2 * width) / 3)
      for (let at = own; at < ownEnd; at++) kept.add(at);

    let pattern = squeeze(label());
    for (const other of holdersOf(rarest)) {
      while (other !== name && kept.size < parts.length && fitsLabel(pattern, other)) {
        const theirs = split(other).parts;
        const differs = parts.findIndex((part, at) => part !== theirs[at]);
        // Where that part alone is not enough, its place shows by the parts before it.
        const next = parts.findLastIndex((_, at) => at <= differs && !kept.has(at));
        kept.add(next >= 0 ? next : parts.findIndex((_, at) => !kept.has(at)));
        pattern = squeeze(label());
      }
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

export function labelsOf(
  names: readonly string[],
  width: number,
  others: readonly string[] = [],
): string[] {
  const labels = new Labels([...names, ...others]);
  return names.map((name) => labels.of(name, width));
}

/** Whether a label with gaps, and without spaces, stands for a demangled name. */
export function fitsLabel(label: string, name: string): boolean {
  const [first = "", ...rest] = label.split(GAP);
  const last = rest.pop();
  if (last === undefined) return false;
  const whole = squeeze(withoutVoid(name));
  const own = whole.startsWith(first) ? 0 : ownNameAt(whole);
  if (!whole.startsWith(first, own)) return false;
  let at = own + first.length;
  const startsWord = (found: number): boolean => !/[^\W_]/.test(whole[found - 1] ?? "");
  for (const part of rest) {
    let found = whole.indexOf(part, at);
    while (found >= 0 && found < whole.length && !startsWord(found))
      found = whole.indexOf(part, found + 1);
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

function withoutVoid(name: string): string {
  return name.replace(/^void /, "");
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
    parts: whole.match(PART) ?? [],
    own: partsBefore(start),
    ownEnd: partsBefore(start + /^\w*/.exec(whole.slice(start))![0].length),
    end: partsBefore(withoutParameters(name).length),
  };
}

function indexOf(names: readonly string[]): {
  holders: Map<string, string[]>;
  forms: Map<string, number>;
} {
  const [holders, forms] = [new Map<string, string[]>(), new Map<string, number>()];
  for (const name of names) {
    for (const part of new Set(withoutVoid(name).match(PART)))
      (holders.get(part) ?? holders.set(part, []).get(part)!).push(name);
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
