import type { FileResult } from "../input/file-result.js";
import type { FileInput } from "../input/input.js";
import type { ReadOptions } from "../input/options.js";
import { JsonStream } from "../report/json.js";
import { type InputOptions, forEachFile } from "./inputs.js";
import { withInput } from "./open.js";
import { Terminal } from "./terminal.js";

/** Prints the JSON of some files as it is read. `read` gives a file's list a part at a time. */
export async function printJsonList(
  terminal: Terminal,
  inputs: readonly string[],
  options: InputOptions & { readonly key: string },
  read: (
    input: FileInput,
    reading: ReadOptions,
    add: (items: readonly unknown[]) => void,
  ) => Promise<FileResult>,
): Promise<void> {
  const json = new JsonStream(options.key, terminal.print);
  await forEachFile(terminal, inputs, options, async (file) => {
    const result = await json.entry(file, (add) =>
      withInput(terminal, file, (input) => read(input, terminal.reading(file, false), add)),
    );
    terminal.raiseForErrors(result);
  });
  json.end();
}
