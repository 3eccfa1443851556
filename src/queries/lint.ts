import { copiesIn } from "../analysis/kernel/identity.js";
import { coverageOf } from "../analysis/load/coverage.js";
import { inventoryOf } from "../analysis/load/inventory.js";
import { withoutContents } from "../analysis/load/select-image.js";
import { sizeOfInput } from "../input/folder.js";
import { type FileInput, placeOf } from "../input/input.js";
import { asContainer } from "../input/list.js";
import { settingsFor } from "../input/open.js";
import { Reader, type Reading } from "../input/reader.js";
import {
  fileRulesOf,
  lintCompiled,
  lintWholeFile,
  withSources,
  configured,
  lintAlternatives,
  mayBeOn,
} from "../lint/engine.js";
import { isCustomId } from "../lint/rules.js";
import type { Settings } from "../lint/settings.js";
import { Unjudged } from "../lint/unjudged.js";
import type { Fatbin } from "../model/package.js";
import { Names } from "../names/names.js";
import { GpuArch } from "../targets/gpu-arch.js";
import type { Gpu } from "../targets/gpus.js";
import {
  DiagnosticList,
  type FileResult,
  withDemangled,
  type ReportedDiagnostic,
} from "../input/file-result.js";
import { type FileLintOptions, settingsByPath } from "../lint/overrides.js";
import { driverOf, type ReadOptions } from "../input/options.js";

export interface LintFileOptions extends ReadOptions {
  /** The path that overrides match. Without it, `file`. */
  readonly path?: string;
  /** Whether a finding is left out, as one in a baseline is. */
  readonly accepts?: ((found: ReportedDiagnostic) => boolean) | undefined;
}

/** Lints any number of files. */
export class Linter {
  private readonly options: FileLintOptions;
  private readonly settingsAt: (path: string, member: string | null) => Settings;
  private readonly names = new Names();
  private readonly driver: number | undefined;

  private constructor(options: FileLintOptions, settingsAt: Linter["settingsAt"]) {
    const { arch, gpu, cuda, rules, rule, overrides, customRules } = options;
    this.options = { arch, gpu, cuda, rules, rule, overrides, customRules };
    this.settingsAt = settingsAt;
    this.driver = driverOf(options);
  }

  static async create(options: FileLintOptions): Promise<Linter> {
    return new Linter(options, await settingsByPath(options));
  }

  settingsOf({ file = "", path = file }: LintFileOptions, member: string | null = null): Settings {
    return this.settingsAt(path, member);
  }

  /** Whether `lint` needs the size of this file, so that it cannot be a stream. */
  needsSize(options: LintFileOptions): boolean {
    return fileRulesOf(this.settingsOf(options)).length > 0;
  }

  async lint(input: FileInput, options: LintFileOptions): Promise<FileResult> {
    const settings = this.settingsOf(options);
    const diagnostics = new DiagnosticList(options, (found) =>
      options.accepts?.(found) ? undefined : configured(found, settings),
    );
    const gpus = settings.destinations.filter((to): to is Gpu => !(to instanceof GpuArch));
    const needsVerdict = gpus.length > 0 && fileRulesOf(settings).some(({ needsGpu }) => needsGpu);
    const reader = new Reader(this.readingOf(options, needsVerdict), options, diagnostics);
    const [unjudged, kept] = [new Unjudged(settings), [] as Fatbin[]];
    for await (const fatbin of reader.read(input)) {
      this.lintKernels(fatbin, reader, options, unjudged);
      // A library has too many kernels to hold for nothing.
      kept.push(needsVerdict ? fatbin : { ...fatbin, images: fatbin.images.map(withoutContents) });
    }
    const file = { libraries: reader.librariesWith(kept) };
    const inventory = needsVerdict && inventoryOf(file);
    const coverages = inventory
      ? gpus.map((gpu) => coverageOf(inventory, { gpu, driver: this.driver }))
      : [];
    diagnostics.add(lintAlternatives(file, settings));
    diagnostics.add(
      [
        ...lintWholeFile({ bytes: sizeOfInput(input) ?? 0, coverages }, settings),
        ...unjudged.warnings(),
      ],
      undefined,
      (await asContainer(input)) && { member: null },
    );
    return withDemangled(diagnostics.result(), this.names);
  }

  private readingOf(options: LintFileOptions, needsVerdict: boolean): Reading {
    const { file = "", path = file } = options;
    const settings = this.settingsOf(options);
    const { destinations, registry } = settings;
    const onlyGpus = destinations.length > 0 && !destinations.some((to) => to instanceof GpuArch);
    // A finding in a cubin takes its source line from PTX, and the user's own rules read headers.
    const needsPtx =
      !!this.options.overrides?.length ||
      registry.some(
        (rule) => (rule.severity === "off" || isCustomId(rule.id)) && mayBeOn(rule, settings),
      );
    return {
      about: needsVerdict ? "all" : onlyGpus ? "loaded" : "linked",
      destinations,
      needsPtx,
      sources: true,
      lint: { options: this.options, path },
      ...(needsVerdict && { reports: "assembly" }),
    };
  }

  /** PTX is linted as it is opened. A cubin's kernels are plain data, and are linted here. */
  private lintKernels(
    fatbin: Fatbin,
    reader: Reader,
    options: LintFileOptions,
    unjudged: Unjudged,
  ): void {
    const { member, record, images } = fatbin;
    for (const image of images) {
      const judged = reader.asked.get(image);
      if (!judged) continue;
      const settings = { ...settingsFor(judged, this.settingsOf(options, member)), record };
      unjudged.add(image.contents!.kernels, image.arch, settings);
      const found = image.kind === "cubin" ? lintCompiled(image, settings) : [];
      if (found.length === 0) continue;
      const sources = new Map(
        copiesIn([fatbin]).flatMap(({ definition: { name, source } }) =>
          source ? [[name, source.from]] : [],
        ),
      );
      reader.diagnostics.add(
        withSources(found, (name) => sources.get(name)),
        undefined,
        placeOf(fatbin, image),
      );
    }
  }
}
