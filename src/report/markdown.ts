import { largest } from "../text/group.js";
import { printable } from "../text/phrase.js";
import { type Column, filledColumns } from "./table.js";

/** GitHub refuses a comment of more than 65,536 characters. */
const MAX_LENGTH = 65_000;
/** A longer list is folded. */
const MAX_OPEN_ROWS = 15;

/** Lines that may be folded or cut, under those that head them. */
export interface List {
  readonly head: readonly string[];
  readonly rows: readonly string[];
}

/** A paragraph that is already Markdown, or a list. */
export type Block = string | List | false | undefined;

/** Any text, as itself. In code, GitHub also makes no link and no mention of it. */
export function code(text: string): string {
  const longest = largest(text.match(/`+/g)?.map(({ length }) => length) ?? []);
  const [fence, space] = ["`".repeat(longest + 1), longest > 0 ? " " : ""];
  return text && `${fence}${space}${printable(text)}${space}${fence}`;
}

/** A message: its parts in backticks stay code, as does a word that GitHub would link. */
export function prose(text: string): string {
  return text
    .split(/(`[^`]+`|(?<![^\s(])[^\s`(]*(?:[@#]\w|:\/\/|www\.)[^\s`]*(?!\S))/)
    .map((part, index, parts) => {
      if (index % 2 === 1) return code(part.replace(/^`|`$/g, ""));
      // Two code spans that touch would be read as one.
      if (part === "" && index > 0 && index < parts.length - 1) return " ";
      return printable(part).replace(/[\\`*[\]<>~&$#]|(?<![a-z\d])_|_(?![a-z\d])/gi, "\\$&");
    })
    .join("");
}

export function bullets(items: readonly string[]): List {
  return { head: [], rows: items.map((item) => `- ${item}`) };
}

/** The same columns as the terminal's table. */
export function markdownTable<Row>(rows: readonly Row[], columns: readonly Column<Row>[]): List {
  const shown = filledColumns(rows, columns);
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return {
    head: [
      line(shown.map(({ title }) => title.replace("-\n", "").replace("\n", " "))),
      line(shown.map(({ alignRight }) => (alignRight ? "--:" : "---"))),
    ],
    rows: rows.map((_, index) =>
      line(shown.map(({ cells, isName }) => (isName ? code : prose)(cells[index]!))),
    ),
  };
}

/** A document that fits in one comment. Long lists lose their ends first, and then the last blocks go. */
export function markdown(blocks: readonly Block[]): string {
  const all = blocks.filter((block) =>
    typeof block === "string" ? block : block && block.rows.length > 0,
  ) as (string | List)[];
  const textOf = (count: number, rows: number): string =>
    `${[
      ...all
        .slice(0, count)
        .map((block) => (typeof block === "string" ? block : listText(block, rows))),
      ...(count < all.length ? ["The rest does not fit here. `--format json` has it all."] : []),
    ].join("\n\n")}\n`;
  let [count, rows] = [all.length, 4096];
  while (textOf(count, rows).length > MAX_LENGTH) {
    if (rows > MAX_OPEN_ROWS || count <= 2) rows = Math.floor(0.8 * rows);
    if (rows <= MAX_OPEN_ROWS && (count > 2 || rows === 0)) count = Math.floor(0.8 * count);
  }
  return textOf(count, rows);
}

function listText({ head, rows }: List, most: number): string {
  const rest =
    rows.length > most
      ? `\n\n${rows.length - most} more do not fit here. \`--format json\` has them all.`
      : "";
  const text = [...head, ...rows.slice(0, most)].join("\n") + rest;
  return rows.length > MAX_OPEN_ROWS
    ? `<details><summary>${rows.length} rows</summary>\n\n${text}\n\n</details>`
    : text;
}
