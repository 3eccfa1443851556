import { printable } from "../text/phrase.js";

export type Style = "bold" | "dim" | "red" | "yellow" | "green" | "cyan";

/** What a report may know of where it is going. */
export interface Theme {
  /** The columns that a table may fill. */
  readonly width: number;
  /** Whether to break long messages. In a pipe they stay on one line, for `grep`. */
  readonly wraps: boolean;
  readonly paint: (style: Style, text: string) => string;
}

/** As `printable`, for many lines: tabs and line ends stay. */
export function printableLines(text: string): string {
  return text.replace(/(?:(?!\r\n)[^\t\n -~])/gu, printable);
}

/** Breaks text at spaces. Lines after the first are indented. */
export function wrap(text: string, width: number, indent = "  "): string {
  const lines: string[] = [];
  let length = 0;
  for (const word of text.split(" ")) {
    const size = word.replace(/\x1b\[\d+m/g, "").length;
    const fits = lines.length > 0 && length + 1 + size <= width;
    const lead = fits ? `${lines.pop()} ` : lines.length > 0 ? indent : "";
    length = (fits ? length + 1 : lead.length) + size;
    lines.push(lead + word);
  }
  return lines.join("\n");
}

export function paragraph(text: string, { wraps, width }: Theme, indent?: string): string {
  return wraps ? wrap(text, width, indent) : text;
}

export function asLines(lines: readonly string[]): string {
  return lines.map((line) => `${line}\n`).join("");
}

/** Groups of lines, with a blank line between those that have any. */
export function sectionsOf(sections: readonly (readonly string[])[]): string {
  return sections
    .filter((lines) => lines.length > 0)
    .map(asLines)
    .join("\n");
}
