import { existsSync, readFileSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { isCMakeProbe, spareObjects } from "../input/build-folder.js";
import { BINARY_NAME } from "../input/folder.js";
import { mayHaveDeviceCode } from "../input/list.js";
import { compiledPathOf } from "../input/triton.js";
import { displayName } from "../report/pretty.js";
import { counted } from "../text/phrase.js";
import { UsageError } from "../text/usage-error.js";
import { type Config, CONFIG_NAME, ignoredBy } from "./config.js";
import { withSource } from "./open.js";
import { fileIdOf, recordBeside, slashPath } from "./paths.js";
import { Terminal } from "./terminal.js";
import { type Search, walk } from "./walk.js";

export interface InputOptions {
  readonly config: Config;
  /** Absent from a command that cannot read binaries. */
  readonly binaries?: boolean | undefined;
  /** Whether the work takes a folder as one package, and not each of its files. */
  readonly wholeFolders?: boolean;
  /** The path that standard input stands for. */
  readonly stdinFilename?: string | undefined;
}

/**
 * Does some work on each file that the arguments name: files, folders, globs or `-`. What goes
 * wrong with one is reported, and the rest still run.
 */
export async function forEachFile(
  terminal: Terminal,
  inputs: readonly string[],
  options: InputOptions,
  work: (file: string) => Promise<void>,
): Promise<void> {
  const isIgnored = await ignoredBy(options.config);
  const { stdinFilename } = options;
  if (stdinFilename !== undefined && !inputs.includes("-")) {
    throw new UsageError("--stdin-filename names standard input. Give - as the input.");
  }
  const seen = new Set<string>();
  for (const input of inputs) {
    await terminal.attempt(input, async () => {
      const found = await filesOf(terminal, input, options, isIgnored);
      const files = found.filter((file) =>
        file === "-" ? !stdinFilename || !isIgnored(stdinFilename) : !isIgnored(file),
      );
      if (files.length === 0 && found.length > 0) {
        terminal.note(
          `${input === "-" ? stdinFilename : input}: skipped, because ${CONFIG_NAME} ignores it`,
        );
      }
      for (const file of files) {
        await terminal.attempt(file, async () => {
          // By inode, since a link or another spelling can name the same file.
          const key = file === "-" ? file : (fileIdOf(statSync(file, { bigint: true })) ?? file);
          if (seen.has(key)) return;
          seen.add(key);
          await work(file);
        });
      }
    });
  }
}

async function filesOf(
  terminal: Terminal,
  input: string,
  { binaries, wholeFolders }: InputOptions,
  isIgnored: (file: string) => boolean,
): Promise<string[]> {
  const stats = input === "-" ? undefined : statSync(input, { throwIfNoEntry: false });
  if (input === "-" || (stats && (wholeFolders || !stats.isDirectory()))) return [input];
  const onFailure: Search["onFailure"] = (failure, path) => {
    if (!isIgnored(path)) terminal.fail(failure, displayName(path));
  };
  const failed = terminal.failures.length;
  const { files, problem } = stats
    ? await inFolder(terminal, input, binaries, onFailure, isIgnored)
    : await matching(input, onFailure);
  if (files.length === 0 && terminal.failures.length === failed) throw new UsageError(problem);
  return files;
}

interface Found {
  readonly files: string[];
  /** What to say if there are none. */
  readonly problem: string;
}

async function inFolder(
  terminal: Terminal,
  folder: string,
  binaries: boolean | undefined,
  onFailure: Search["onFailure"],
  isIgnored: (file: string) => boolean,
): Promise<Found> {
  const isPtx = (path: string): boolean => path.endsWith(".ptx");
  let passedOver = 0;
  const mayTake = (path: string): boolean => {
    if (binaries === false && BINARY_NAME.test(path)) passedOver++;
    return binaries === true && !isIgnored(join(folder, path));
  };
  const found: string[] = [];
  const all = walk(folder, {
    enters: (path) => !isCMakeProbe(path),
    takes: isPtx,
    mayTake,
    onFailure,
  });
  for (const file of all) {
    // In Triton's cache, the cubin stands for the PTX beside it.
    const hasCubin = binaries && existsSync(compiledPathOf(file) ?? "");
    if (hasCubin && (await terminal.attempt(file, async () => recordBeside(file)))) continue;
    const hasCode = (): Promise<boolean> =>
      withSource(terminal, file, (source) => mayHaveDeviceCode(source, file));
    if (isPtx(file) || (await terminal.attempt(file, hasCode))) found.push(file);
  }
  const pathOf = (file: string): string => slashPath(folder, file);
  const spare = await spareObjects(
    found.map(pathOf),
    (path) => !isPtx(path),
    async (path) =>
      existsSync(join(folder, path)) ? readFileSync(join(folder, path), "utf8") : "",
  );
  const files = found.filter((file) => !spare.has(pathOf(file)));
  const advice =
    passedOver > 0
      ? `It has ${counted(passedOver, "binary file")}: add --binaries to read those.`
      : "Name the files, if they end otherwise.";
  return {
    files,
    problem: binaries
      ? "this folder has no .ptx file, and no binary with device code"
      : `this folder has no .ptx file. ${advice}`,
  };
}

async function matching(pattern: string, onFailure: Search["onFailure"]): Promise<Found> {
  const search = (await import("./glob.js")).globSearch(pattern, sep);
  if (!search) throw new UsageError("no such file or directory");
  return {
    files: walk(search.root, { ...search, onFailure }),
    problem: "no file matches this pattern",
  };
}
