import type { LoaderPaths } from "../analysis/host/loader.js";
import { BinaryError, orError } from "../binary/binary-error.js";
import { ByteSource } from "../binary/byte-source.js";
import type { Member } from "../binary/member.js";
import { FRAMEWORKS } from "../targets/frameworks.js";
import { groupBy, sum } from "../text/group.js";
import { type FileInput, type Input, sourceOf, isStream } from "./input.js";
import { compiledPathOf, launchRecordOf, parseTritonRecord, recordPathOf } from "./triton.js";

/** A file of a folder. If it cannot be opened, reading it throws a BinaryError. */
export interface FolderFile {
  /** From the folder, with `/` in it. */
  readonly path: string;
  readonly source: ByteSource;
  /** Equal for two names of one file. */
  readonly id?: string | undefined;
  /** On disk: its absolute path, and for a link that of the file which it leads to. */
  readonly location?: string | undefined;
  readonly target?: string | undefined;
}

export function absolutePathOf({ location, path }: FolderFile): string {
  return location ?? `/${path}`;
}

/** The machine around a folder, which only the command can see. */
export interface System extends LoaderPaths {
  /** The files below a folder that an environment points to, or nothing if there is no such folder. */
  filesBelow(location: string): readonly FolderFile[] | undefined;
  fileAt(location: string): FolderFile | undefined;
}

/** A path and its contents, as a caller of the library or a browser has them. */
export interface NamedInput {
  readonly path: string;
  readonly input: Input;
}

/** Nine tenths of a wheel's members, which are not worth inflating to see that they are text. */
const NOT_CODE =
  /\.(?:py[icx]?|pxd|[ch](?:pp|xx|c|h)?|cuh?|inl|txt|md|rst|jsonl?|ya?ml|cmake|jinja|html|css|js|[ct]sv|xml|npy)(?:\.(?:gz|bz2|xz|zst))?$/;

/** A file with such a name is expected to hold code, so one that cannot is named and not passed over. */
export const BINARY_NAME =
  /\.(?:so(?:\.[\d.]+)?|dll|pyd|exe|whl|conda|zip|a|lib|o|obj|cubin|fatbin)$/;

export const SHARED_LIBRARY = /\.(?:so(?:\.[\d.]+)?|dll|pyd)$/;

export function mayHoldCode(name: string): boolean {
  return !NOT_CODE.test(name);
}

/** Whether a file of a folder may hold code, or describe it. */
export function isWorthReading(path: string): boolean {
  return (
    mayHoldCode(path) ||
    /\.(?:json|cu)$|\.egg-info\//.test(path) ||
    FRAMEWORKS.some(({ file }) => file?.test(path))
  );
}

/** Files that are read as the members of one package. */
export class Folder {
  /** Of the files that may hold code, for showing progress. */
  readonly size: number;

  constructor(readonly files: readonly FolderFile[]) {
    this.size = sum(withCode(files).map(({ source }) => source.size));
  }

  static of(inputs: readonly NamedInput[]): Folder {
    return new Folder(
      inputs.map(({ path, input }) => ({
        path: path.replaceAll("\\", "/").replace(/^\.\//, ""),
        source: sourceOf(input),
      })),
    );
  }

  /** Each file once. In Triton's cache, `NAME.cubin` stands for `NAME.ptx` too. */
  async *members(): AsyncGenerator<Member & { readonly data: ByteSource }> {
    const byPath = new Map(this.files.map((file) => [file.path, file]));
    for (const { path, source } of withCode(this.files)) {
      const json = byPath.get(recordPathOf(path) ?? "");
      const record = json && (await orError(async () => parseTritonRecord(await textOf(json))));
      if (record instanceof BinaryError) {
        yield { name: path, data: unreadableSource(record) };
        continue;
      }
      if (record && byPath.has(compiledPathOf(path) ?? "")) continue;
      yield { name: path, data: source, record: record && launchRecordOf(record) };
    }
  }
}

/** Of the names of one file, the longest is most often the real one: `libk.so.13.1`. */
function withCode(files: readonly FolderFile[]): FolderFile[] {
  const all = files.filter(
    ({ path, source }) =>
      mayHoldCode(path) && (source.size > 0 || BINARY_NAME.test(path) || path.endsWith(".ptx")),
  );
  return [...groupBy(all, (file) => file.id ?? file).values()].map((same) =>
    same.reduce((a, b) => (b.path.length > a.path.length ? b : a)),
  );
}

/** Empty for a file that is not there, or cannot be opened. */
export async function textOf(file: FolderFile | undefined): Promise<string> {
  const bytes = await orError(async () => file?.source.readAll());
  return bytes instanceof BinaryError ? "" : new TextDecoder().decode(bytes);
}

export type AnyInput = FileInput | Folder;

/** In the place of a file that cannot be read, so that its reader says why. */
export function unreadableSource(failure: BinaryError): ByteSource {
  return new ByteSource({ size: 1, read: () => Promise.reject(failure) });
}

export function sizeOfInput(input: AnyInput): number | undefined {
  if (input instanceof Folder) return input.size;
  return typeof input === "string"
    ? input.length
    : isStream(input)
      ? undefined
      : sourceOf(input).size;
}
