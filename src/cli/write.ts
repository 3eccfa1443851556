import {
  accessSync,
  closeSync,
  constants,
  fchmodSync,
  fchownSync,
  fsyncSync,
  lstatSync,
  openSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  type Stats,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { ByteSource } from "../binary/byte-source.js";
import type { RewriteResult, TextSink } from "../queries/rewrite.js";
import { applySplices } from "../text/splice.js";
import { UsageError } from "../text/usage-error.js";
import { writeFully } from "./descriptor.js";
import { NODE, temporaryName } from "./node-platform.js";
import { causeOf } from "./status.js";

/** Runs a query that changes text, and hands on its whole output only if it is complete. */
export async function collected<T extends RewriteResult>(
  run: (sink: TextSink) => Promise<T>,
  use: (output: ByteSource, changed: boolean) => Promise<void>,
): Promise<T> {
  const spool = NODE.spool();
  let changed = false;
  try {
    const result = await run((source, splices) => {
      changed ||= splices.some(({ start, end, text }) => source.slice(start, end) !== text);
      spool.append(Buffer.from(applySplices(source, splices), "latin1"));
    });
    if (result.complete) await use(spool.source(), changed);
    return result;
  } finally {
    spool.close();
  }
}

/** Replaces a file with the output of a query: all at once or not at all, and only if it differs. */
export function rewriteFile<T extends RewriteResult>(
  file: string,
  run: (sink: TextSink) => Promise<T>,
): Promise<T> {
  // Before it is opened: a pipe could be read only once, and a named one would wait for a writer.
  if (!statSync(file).isFile()) {
    throw new UsageError(
      "cannot change it in place, because it is not a regular file. Save it to a file first.",
    );
  }
  return collected(run, async (output, changed) => {
    if (changed) await writeAtomically(file, output);
  });
}

/** Writes a new file beside the target, and renames it into place. */
export async function writeAtomically(file: string, contents: ByteSource): Promise<void> {
  let temporary: string | undefined;
  try {
    const old = statSync(file, { throwIfNoEntry: false });
    const path = old ? realpathSync(file) : targetOf(file);
    if (old && !old.isFile()) throw new UsageError("it is not a regular file");
    // The old file's permissions would not stop the rename.
    if (old && (old.mode & 0o222) === 0) throw new UsageError("it is read-only");
    if (old) accessSync(path, constants.W_OK);
    const name = join(dirname(path), temporaryName());
    const descriptor = openSync(name, "wx", old ? 0o600 : 0o666);
    temporary = name;
    try {
      for await (const chunk of contents.chunks()) writeFully(descriptor, chunk);
      if (old) copyPermissions(descriptor, old);
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    renameSync(temporary, path);
  } catch (failure) {
    if (temporary) rmSync(temporary, { force: true });
    throw new UsageError(`cannot write the file, which is unchanged: ${causeOf(failure)}`);
  }
}

/** Where a file that does not exist will be, if its name is a link. */
function targetOf(file: string): string {
  const isLink = lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? targetOf(resolve(realpathSync(dirname(file)), readlinkSync(file))) : file;
}

/** Only root may keep the owner, but a member of the file's group may keep the group. */
function copyPermissions(descriptor: number, { uid, gid, mode }: Stats): void {
  for (const owner of [uid, -1]) {
    try {
      fchownSync(descriptor, owner, gid);
      break;
    } catch (failure) {
      if (!["EPERM", "EINVAL", "ENOTSUP"].includes((failure as NodeJS.ErrnoException).code!)) {
        throw failure;
      }
    }
  }
  fchmodSync(descriptor, mode);
}

export function refuseStdin(inputs: readonly string[], flag: string): void {
  if (inputs.includes("-")) {
    throw new UsageError(`${flag} cannot write to standard input. Name a file.`);
  }
}
