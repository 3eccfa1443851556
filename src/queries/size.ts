import { resolve } from "../analysis/load/resolve.js";
import { withoutContents } from "../analysis/load/select-image.js";
import { ARCH_RULES } from "../analysis/module/compatibility.js";
import { BINARY_RULES } from "../binary/binary-error.js";
import { Reader, type ReadFile } from "../input/reader.js";
import { describeSaving, type SizeAdvice } from "../report/sentences/saving.js";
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
import type { Fatbin } from "../model/package.js";
import { KernelPattern } from "../names/kernel-pattern.js";
import { Names } from "../names/names.js";
import { describeGpu, type Gpu } from "../targets/gpus.js";
import { Target } from "../targets/target.js";
import { requireCount, type Some, requireChoice } from "../text/argument.js";
import { warning } from "../text/diagnostic.js";
import { sum, addAt } from "../text/group.js";
import { DiagnosticList, type FileResult } from "../input/file-result.js";
import { gpusOf, optionalPattern, type ReadOptions } from "../input/options.js";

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

/** A file that has been measured. */
export interface Measured {
  readonly result: FileResult;
  readonly fileBytes: number;
  readonly tally: SizeTally;
  readonly savings: readonly Saving[];
}

const LARGEST_TEMPLATES = 10;

/** Says where the device code of any number of files is, and what could go. */
export class Sizer {
  readonly names = new Names();
  readonly pattern: KernelPattern | undefined;
  private readonly gpus: readonly Gpu[];

  constructor(private readonly options: SizeOptions) {
    const { by, top } = options;
    if (by !== undefined) requireChoice("by", by, SIZE_VIEWS);
    if (top !== undefined) requireCount("top", top, 1);
    this.gpus = gpusOf(options.gpu);
    this.pattern = optionalPattern(options.kernel, this.names);
  }

  async measure(input: Folder | ByteSource, options: ReadOptions): Promise<Measured> {
    // No device code, or only LTO IR, has a size too.
    const diagnostics = new DiagnosticList(options, (found) =>
      found.rule === BINARY_RULES.noDeviceCode ||
      (found.rule === BINARY_RULES.unreadable && reader.isComplete)
        ? { ...found, severity: "warning" }
        : found,
    );
    const reader: Reader = new Reader({ about: "all", sizes: true }, options, diagnostics);
    const fileOf = (labels: readonly Fatbin[]): Pick<ReadFile, "libraries" | "bytes"> => ({
      libraries: reader.librariesWith(labels),
      bytes: input.size,
    });
    return this.addUp(reader.read(input), fileOf, diagnostics);
  }

  /** A library has too many kernels to hold, so `fileOf` gets the fatbins without their contents. */
  async addUp(
    fatbins: AsyncIterable<Fatbin> | Iterable<Fatbin>,
    fileOf: (labels: readonly Fatbin[]) => Pick<ReadFile, "libraries" | "bytes">,
    diagnostics: DiagnosticList,
  ): Promise<Measured> {
    const [tally, savings, labels] = [new SizeTally(), new Savings(this.gpus), [] as Fatbin[]];
    for await (const fatbin of fatbins) {
      tally.add(fatbin);
      savings.add(fatbin);
      labels.push({ ...fatbin, images: fatbin.images.map(withoutContents) });
    }
    const { libraries, bytes = 0 } = fileOf(labels);
    for (const { path, lostBytes } of libraries) if (lostBytes) addAt(tally.loose, path, lostBytes);
    for (const gpu of tally.images.size > 0 ? this.gpus : []) {
      if (resolve({ libraries }, gpu).some(({ image }) => image)) continue;
      const message = `nothing in this file loads on ${describeGpu(gpu)}. \`ptx-header compat\` says why.`;
      diagnostics.addProblem(warning(ARCH_RULES.incompatibleTarget, message), { member: null });
    }
    const result = diagnostics.result();
    return { result, fileBytes: bytes, tally, savings: savings.result(libraries) };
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
    await this.names.prepare(kernelNames);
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
