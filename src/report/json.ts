import { isAscii } from "../text/census.js";
import { FileReport } from "./file-report.js";

/** JSON lets the C1 controls through, and a terminal obeys them. */
export function toJson(value: unknown): string {
  const json = JSON.stringify(value, null, 2);
  // Several times as fast as the search below, on the megabytes that a library gives.
  if (isAscii(json) && !json.includes("\x7f")) return json;
  return json.replace(/[\x7f-\x9f]/g, (control) => `\\u00${control.charCodeAt(0).toString(16)}`);
}

/** Writes `[{ file, [key]: [...], diagnostics }]` in parts, so that no list need be held whole. */
export class JsonStream {
  private readonly key: string;
  private files = 0;
  private hasItems = false;

  constructor(key: string) {
    this.key = key;
  }

  beginFile(file: string): string {
    this.hasItems = false;
    return `${this.files++ > 0 ? "," : "["}\n  {\n    "file": ${toJson(file)},\n    "${this.key}": [`;
  }

  items(items: readonly unknown[]): string {
    if (items.length === 0) return "";
    const comma = this.hasItems ? "," : "";
    this.hasItems = true;
    // Nested as deep as they will stand, for the indentation.
    return comma + toJson([[items]]).slice("[\n  [\n    [".length, -"\n    ]\n  ]\n]".length);
  }

  endFile(report: FileReport): string {
    const { file: _, ...rest } = report.toJSON();
    return `${this.hasItems ? "\n    " : ""}],${toJson([rest]).slice("[\n  {".length, -"\n]".length)}`;
  }

  end(): string {
    return this.files > 0 ? "\n]\n" : "[]\n";
  }
}
