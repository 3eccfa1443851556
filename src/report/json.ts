import type { FileResult } from "../input/file-result.js";

/** JSON lets the C1 controls through, and a terminal obeys them. */
export function toJson(value: unknown): string {
  return JSON.stringify(value, null, 2).replace(
    /[\x7f-\x9f]/g,
    (control) => `\\u00${control.charCodeAt(0).toString(16)}`,
  );
}

/** Items as they are written in the list of an entry, three levels deep. */
function itemsJson(items: readonly unknown[]): string {
  return toJson([[items]]).slice("[\n  [\n    [\n".length, -"\n    ]\n  ]\n]".length);
}

/** A string of this many items stays small enough for the engine to reuse its memory. */
const BATCH = 16;

/** Writes `[{ file, [key]: [...], diagnostics }]` in parts, so that no list is held whole. */
export class JsonStream {
  private files = 0;
  /** What has been written of the current entry. */
  private state: "nothing" | "start" | "items" = "nothing";

  constructor(
    private readonly key: string,
    private readonly write: (text: string) => void,
  ) {}

  /** `run` gives the items as it finds them. A file that cannot be opened gets no entry. */
  async entry<T extends FileResult>(
    file: string,
    run: (add: (items: readonly unknown[]) => void) => Promise<T>,
  ): Promise<T> {
    let result: T | undefined;
    try {
      return (result = await run((items) => this.add(file, items)));
    } finally {
      // An entry that was begun is closed in any case, so that the JSON stays valid.
      if (result || this.state !== "nothing") this.close(result ?? { file, diagnostics: [] });
    }
  }

  end(): void {
    this.write(this.files > 0 ? "\n]\n" : "[]\n");
  }

  private open(file: string): void {
    if (this.state !== "nothing") return;
    this.write(
      `${this.files++ > 0 ? "," : "["}\n  {\n    "file": ${toJson(file)},\n    "${this.key}": [`,
    );
    this.state = "start";
  }

  private add(file: string, items: readonly unknown[]): void {
    this.open(file);
    for (let at = 0; at < items.length; at += BATCH) {
      this.write(`${this.state === "items" ? "," : ""}\n${itemsJson(items.slice(at, at + BATCH))}`);
      this.state = "items";
    }
  }

  private close({ file, ...rest }: FileResult): void {
    this.open(file);
    this.write(
      `${this.state === "items" ? "\n    " : ""}],${toJson([rest]).slice("[\n  {".length, -"\n]".length)}`,
    );
    this.state = "nothing";
  }
}
