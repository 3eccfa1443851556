import { resolveFatbin } from "../analysis/load/resolve.js";
import { ARCH_RULES } from "../analysis/module/compatibility.js";
import { describeSaving, type SizeAdvice } from "../analysis/size/describe-saving.js";
import { type Saving, Savings } from "../analysis/size/savings.js";
import { SizeTally } from "../analysis/size/tally.js";
import {
  type Naming,
  orderedRows,
  rowsOf,
  SIZE_VIEWS,
  type SizeRow,
  type SizeView,
} from "../analysis/size/views.js";
import { ByteSource } from "../binary/byte-source.js";
import { Folder } from "../input/folder.js";
import type { ReadEvents } from "../input/input.js";
import type { Some } from "../lint/settings.js";
import type { Fatbin } from "../model/package.js";
import { KernelPattern } from "../names/kernel-pattern.js";
import { Names } from "../names/names.js";
import { describeGpu, type Gpu } from "../targets/gpus.js";
import { Target } from "../targets/target.js";
import { requireArgument, requireCount } from "../text/argument.js";
import { warning } from "../text/diagnostic.js";
import { sum } from "../text/group.js";
import { listed } from "../text/phrase.js";
import { DiagnosticList, type FileResult } from "./file-result.js";
import { gpusOf, optionalPattern, type QueryOptions } from "./options.js";
import { readFatbins, type Reading } from "./read-package.js";

export interface SizeOptions {
  /** Without it, the rows are by architecture, and `templates` has the ten largest. */
  readonly by?: SizeView | undefined;
  /** The GPUs that the advice must keep. */
  readonly gpu?: Some<Target | string>;
  /** Only the bytes of the kernels that match get rows. The rest is `(other)`. */
  readonly kernel?: string | undefined;
  /** Adds all rows but so many to `(other)`. */
  readonly top?: number | undefined;
}

export interface SizeResult extends FileResult {
  readonly fileBytes: number;
  /** All fatbins with their headers, as stored in their libraries. The rows add up to it. */
  readonly deviceBytes: number;
  readonly by: SizeView;
  readonly rows: readonly SizeRow[];
  /** Present without `by`. They add up too. */
  readonly templates?: readonly SizeRow[];
  readonly advice: readonly SizeAdvice[];
  /** Present if an old file was given. */
  readonly against?: FileResult & Pick<SizeResult, "fileBytes" | "deviceBytes">;
}

/** What a reading shows of a file's bytes, besides its fatbins. */
export interface FileBytes {
  readonly total: number;
  readonly lost: [library: string | null, bytes: number][];
  readonly packed: [library: string | null, bytes: number, packedBytes: number][];
}

/** Events that fill in `bytes`. */
export function byteEvents(bytes: FileBytes): Partial<ReadEvents> {
  return {
    onLost: (...lost) => bytes.lost.push(lost),
    onPacked: (...packed) => bytes.packed.push(packed),
  };
}

/** A file that has been measured. */
export interface Measured {
  readonly result: FileResult;
  readonly fileBytes: number;
  readonly tally: SizeTally;
  readonly savings: readonly Saving[];
  /** The GPUs that were named, and that get no code at all. */
  readonly unserved: readonly Gpu[];
}

const LARGEST_TEMPLATES = 10;

/** Says where the device code of any number of files is, and what could go. */
export class Sizer {
  readonly names = new Names();
  readonly pattern: KernelPattern | undefined;
  private readonly options: SizeOptions;
  private readonly gpus: readonly Gpu[];

  constructor(options: SizeOptions) {
    const { by, top } = options;
    requireArgument(
      by === undefined || SIZE_VIEWS.includes(by),
      "by",
      listed(SIZE_VIEWS, "or"),
      by,
    );
    if (top !== undefined) requireCount("top", top, 1);
    this.options = options;
    this.gpus = gpusOf(options.gpu);
    this.pattern = optionalPattern(options.kernel, this.names);
  }

  /** The headers of fatbins answer two views, and all advice but that on kernels and debug data. */
  private get opensImages(): boolean {
    return !!this.pattern || !["arch", "library"].includes(this.options.by!);
  }

  async measure(input: Folder | ByteSource, options: QueryOptions): Promise<Measured> {
    const diagnostics = new DiagnosticList(options);
    const bytes: FileBytes = { total: input.size, lost: [], packed: [] };
    const events: Reading["events"] = {
      ...byteEvents(bytes),
      // No device code, or only LTO IR, has a size too.
      onProblem: (problem, place) =>
        diagnostics.events.onProblem(
          diagnostics.unread.size > 0 ? problem : { ...problem, severity: "warning" },
          place,
        ),
    };
    const opens: Reading["opens"] = (fatbin) =>
      this.opensImages || fatbin.origin !== "container" ? fatbin.images : [];
    const sums = await this.addUp(
      readFatbins(input, { opens, sizes: true, events }, diagnostics),
      bytes,
    );
    for (const gpu of sums.unserved) {
      const message = `nothing in this file loads on ${describeGpu(gpu)}. \`ptx-header compat\` says why.`;
      diagnostics.add([warning(ARCH_RULES.incompatibleTarget, message)], undefined, {
        member: null,
      });
    }
    return { ...sums, result: diagnostics.result() };
  }

  /** `bytes` is complete once the last fatbin has been read. */
  async addUp(
    fatbins: AsyncIterable<Fatbin> | Iterable<Fatbin>,
    bytes: FileBytes,
  ): Promise<Omit<Measured, "result">> {
    const [tally, savings] = [new SizeTally(), new Savings(this.gpus)];
    let unserved = this.gpus;
    for await (const fatbin of fatbins) {
      unserved = unserved.filter((gpu) => !resolveFatbin(fatbin, gpu).image);
      tally.add(fatbin);
      savings.add(fatbin);
    }
    for (const lost of bytes.lost) tally.addLoose(...lost);
    for (const packed of bytes.packed) savings.addPacked(...packed);
    return {
      fileBytes: bytes.total,
      tally,
      savings: savings.result(),
      unserved: tally.images.size > 0 ? unserved : [],
    };
  }

  async report(current: Measured, old?: Measured): Promise<SizeResult> {
    const { by, top } = this.options;
    const [naming, oldNaming] = [await this.namingOf(current), old && (await this.namingOf(old))];
    const view = (name: SizeView, most: number | undefined): SizeRow[] =>
      orderedRows(
        rowsOf(current.tally, name, naming),
        old && rowsOf(old.tally, name, oldNaming!),
        most,
      );
    const { file, ...rest } = current.result;
    return {
      file,
      fileBytes: current.fileBytes,
      deviceBytes: deviceBytesOf(current),
      by: by ?? "arch",
      rows: view(by ?? "arch", top),
      ...(!by && { templates: view("template", top ?? LARGEST_TEMPLATES) }),
      advice: current.savings.map((saving) =>
        describeSaving(saving, this.gpus.length > 0, this.names.demangle),
      ),
      ...(old && {
        against: { ...old.result, fileBytes: old.fileBytes, deviceBytes: deviceBytesOf(old) },
      }),
      ...rest,
    };
  }

  private async namingOf({ result, tally: { kernelNames } }: Measured): Promise<Naming> {
    await this.names.prepare(kernelNames.map((name) => ({ name })));
    return {
      file: result.file,
      demangle: this.names.demangleOrThrow,
      kernels: this.pattern?.select(kernelNames),
    };
  }
}

function deviceBytesOf({ tally }: Measured): number {
  return sum(tally.loose.values()) + sum([...tally.images.values()].map(({ bytes }) => bytes));
}
