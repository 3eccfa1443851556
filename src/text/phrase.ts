import { distance } from "fastest-levenshtein";
import { detach } from "./source-text.js";

/** Text from a file, fit for a message: in backticks, short, and all printable ASCII. */
export function quote(text: string): string {
  return `\`${detach(clip(text, 64).replace(/[^ -~]/g, escapeCharacter))}\``;
}

/** Text from outside, with every character that a terminal would obey or hide spelled out. */
export function printable(text: string): string {
  return /^[ -~]*$/.test(text)
    ? text
    : text.replace(/[\p{Cc}\p{Cf}\u00a0\u2028\u2029]/gu, (found) =>
        found.split("").map(escapeCharacter).join(""),
      );
}

export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 3)}...` : text;
}

function escapeCharacter(character: string): string {
  const code = character.charCodeAt(0);
  return code < 0x100
    ? `\\x${code.toString(16).padStart(2, "0")}`
    : `\\u${code.toString(16).padStart(4, "0")}`;
}

/** "a, b and c". `Intl.ListFormat` would add its loading time to every run. */
export function listed(items: readonly string[], conjunction: "and" | "or" = "and"): string {
  if (items.length < 2) return items.join("");
  return `${items.slice(0, -1).join(", ")} ${conjunction} ${items.at(-1)}`;
}

/** As `listed`, but a long list is cut: "a, b and 7 more". */
export function listedBriefly(
  items: readonly string[],
  most: number,
  total = items.length,
): string {
  return listed(total > most ? [...items.slice(0, most), `${total - most} more`] : items);
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** The candidates that are most like the word, best first. */
export function nearest(word: string, candidates: readonly string[], count: number): string[] {
  const wanted = word.slice(0, 200).toLowerCase();
  return [...new Set(candidates)]
    .map((candidate) => {
      const folded = candidate.slice(0, 200).toLowerCase();
      const apart = distance(wanted, folded);
      // A part of a name is a better clue than a few letters in common.
      return { candidate, score: folded.includes(wanted) ? apart / 1000 : apart };
    })
    .sort((a, b) => a.score - b.score)
    .slice(0, count)
    .map(({ candidate }) => candidate);
}

/** "; did you mean `x`?" if a candidate is close enough to have been meant, and else nothing. */
export function didYouMean(word: string, candidates: readonly string[]): string {
  const best = likelyMeant(word, candidates);
  return best && `; did you mean ${quote(best)}?`;
}

/** Empty if no candidate is close enough. */
export function likelyMeant(word: string, candidates: readonly string[]): string {
  const typed = word.slice(0, 200).toLowerCase();
  let best = "";
  let least = Math.floor(typed.length / 3) + 1;
  for (const candidate of candidates) {
    const apart = distance(typed, candidate.toLowerCase());
    if (apart < least) [best, least] = [candidate, apart];
  }
  return best;
}
