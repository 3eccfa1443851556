import type { InterfaceChange } from "../analysis/diff/kernel-changes.js";
import { counted, printable } from "../text/phrase.js";
import { shortenName } from "../names/shorten.js";
import { asLines, paragraph, type Theme } from "./theme.js";

export function prettyChanges(
  changes: readonly InterfaceChange[],
  demangle: (name: string) => string,
  theme: Theme,
): string {
  const breaking = changes.filter((change) => change.breaking);
  const lines = [...breaking, ...changes.filter((change) => !change.breaking)].map((change) => {
    const label = change.breaking
      ? theme.paint("red", "breaking:")
      : theme.paint("green", "compatible:");
    const kernel =
      change.kernel === null
        ? ""
        : `${theme.paint("bold", shortenName(printable(demangle(change.kernel)), 60))}: `;
    return paragraph(`${label} ${kernel}${change.message}`, theme);
  });
  if (changes.length === 0) return "No change to the kernels' interface.\n";
  return asLines([
    ...lines,
    "",
    `${counted(changes.length, "change")}, ${breaking.length} breaking`,
  ]);
}
