import { clip, listed, nearest, quote } from "../text/phrase.js";
import { detach } from "../text/source-text.js";
import { UsageError } from "../text/usage-error.js";
import { mayBeMangled } from "./demangler.js";
import { fitsLabel, shortForms, squeeze } from "./labels.js";
import type { Names } from "./names.js";
import { localName, plainName, withoutParameters } from "./shorten.js";

const MAX_REMEMBERED = 10_000;

/** A `*` that may be a part of the name, as in `k(float*)`. The name itself is then preferred. */
const HAS_POINTER = /[(<].*[\w>] ?\*+ ?(?:const)?[,)>]/;

/**
 * How a name matches. `short` is for the form that a narrow table shows, without namespaces. It
 * counts only if no name of the file is a `full` match, so `k` never means `ns::k` beside a `k`.
 */
export type Match = "full" | "short" | undefined;

/** A name with `*` as the wildcard. It remembers the names that it did not match, to suggest them. */
export class KernelPattern {
  private readonly passedOver = new Set<string>();
  private matched = false;

  constructor(
    readonly text: string,
    private readonly names: Names,
  ) {}

  /** A demangled name matches with or without its parameters and template arguments. */
  match(name: string): Match {
    const found = this.matchOf(name);
    const match = found && HAS_POINTER.test(this.text) && !this.isExactly(name) ? "short" : found;
    this.matched ||= match !== undefined;
    return match;
  }

  /** For one name by itself, with no others to prefer. */
  readonly means = (name: string): boolean =>
    HAS_POINTER.test(this.text) ? this.isExactly(name) : this.match(name) !== undefined;

  /** The names that the pattern means, out of all those of a file. */
  select(all: Iterable<string>): Set<string> {
    const matches = [...new Set(all)].map((name) => ({ name, match: this.match(name) }));
    const best = matches.some(({ match }) => match === "full") ? "full" : "short";
    return new Set(matches.filter(({ match }) => match === best).map(({ name }) => name));
  }

  /** Whether the pattern is the name itself, as `k(int*)` is, though its `*` is also a wildcard. */
  isExactly(name: string): boolean {
    const full = this.names.demangle(name);
    return (
      fitsLabel(squeeze(this.text), full) ||
      [name, full, ...shortForms(full), localName(full)].map(squeeze).includes(squeeze(this.text))
    );
  }

  /** Throws a UsageError with the nearest names, if nothing has matched. */
  requireMatch(): void {
    if (this.matched) return;
    const near = nearest(this.text.replaceAll("*", ""), [...this.passedOver], 3).map(quote);
    const advice =
      near.length > 0
        ? `The nearest ${near.length > 1 ? "are" : "is"} ${listed(near)}.`
        : "There are no kernels here.";
    throw new UsageError(`no kernel matches ${quote(this.text)}. ${advice}`);
  }

  private matchOf(name: string): Match {
    const { text, names } = this;
    if (fitsPattern(text, name)) return "full";
    // A mangled pattern is answered by mangled names, so it works without the demangler too.
    const full = mayBeMangled(text) ? names.demangle(name) : names.demangleOrThrow(name);
    const bare = withoutParameters(full);
    const plain = plainName(full);
    const pattern = squeeze(text);
    const forms = [full, bare, bare.replace(/\[abi:[^\]]*\]/g, ""), plain];
    if (forms.some((form) => fitsPattern(pattern, squeeze(form)))) return "full";
    if (fitsLabel(pattern, full)) return "full";
    const local = [...shortForms(full), localName(full)];
    if (local.some((form) => fitsPattern(pattern.replaceAll("...", "*"), squeeze(form)))) {
      return "short";
    }
    if (this.passedOver.size < MAX_REMEMBERED) this.passedOver.add(detach(clip(plain, 200)));
    return undefined;
  }
}

/** Not a regular expression, which many wildcards would make backtrack. */
export function fitsPattern(pattern: string, name: string): boolean {
  const [first = "", ...rest] = pattern.split("*");
  const last = rest.pop();
  if (last === undefined) return name === first;
  let at = name.startsWith(first) ? first.length : Infinity;
  for (const part of rest) {
    const found = name.indexOf(part, at);
    at = found < 0 ? Infinity : found + part.length;
  }
  return at <= name.length - last.length && name.endsWith(last);
}
