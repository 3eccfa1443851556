import { copiesIn } from "../analysis/kernel/identity.js";
import { awaitsLink, asLinked } from "../analysis/link/as-linked.js";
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
import type { Rule } from "../lint/rule.js";
import { isCustomId } from "../lint/rules.js";
import type { Settings } from "../lint/settings.js";
import { Unjudged } from "../lint/unjudged.js";
import { type Fatbin, type Package, withContents, fatbinsOf } from "../model/package.js";
import { Names } from "../names/names.js";
import { GpuArch } from "../targets/gpu-arch.js";
import type { Gpu } from "../targets/gpus.js";
import {
  DiagnosticList,
  type FileResult,
  withDemangled,
  type ReportedDiagnostic,
} from "../input/file-result.js";
import { type FileLintOptions, SettingsByPath } from "../lint/overrides.js";
import { driverOf, type ReadOptions } from "../input/options.js";
import type { Diagnostic } from "../text/diagnostic.js";
import { groupBy } from "../text/group.js";

export interface LintFileOptions extends ReadOptions {
  /** The path that overrides match. Without it, `file`. */
  readonly path?: string;
  /** Gets each diagnostic. One for which it gives true is left out of the result. */
  readonly takes?: ((found: ReportedDiagnostic) => boolean) | undefined;
  /** Gets each fatbin, with the images that were opened. */
  readonly onFatbin?: ((fatbin: Fatbin) => void) | undefined;
}

/** A file that has been linted, apart from what depends on the other files of its run. */
export interface LintedFile extends Package {
  readonly unjudged: Unjudged;
  readonly isBinary: boolean;
  /**
   * Links its `-rdc` objects with those of `others`, and judges them and the file as a whole. A
   * kernel that still lacks a callee is left to a linked file that has it.
   */
  finish(others: readonly Package[], isLinked?: (kernel: string) => boolean): FileResult;
}

/** Lints any number of files. */
export class Linter {
  readonly options: FileLintOptions;
  readonly names = new Names();
  private readonly driver: number | undefined;

  private constructor(
    options: FileLintOptions,
    readonly settings: SettingsByPath,
  ) {
    const { arch, gpu, cuda, rules, rule, overrides, customRules } = options;
    this.options = { arch, gpu, cuda, rules, rule, overrides, customRules };
    this.driver = driverOf(options);
  }

  static async create(options: FileLintOptions): Promise<Linter> {
    return new Linter(options, await SettingsByPath.of(options));
  }

  settingsOf({ file = "", path = file }: LintFileOptions, member: string | null = null): Settings {
    return this.settings.at(path, member);
  }

  /** Whether `lint` needs the size of this file, so that it cannot be a stream. */
  needsSize(options: LintFileOptions): boolean {
    return fileRulesOf(this.settingsOf(options)).length > 0;
  }

  async lint(input: FileInput, options: LintFileOptions): Promise<FileResult> {
    return withDemangled((await this.read(input, options)).finish([]), this.names);
  }

  async read(input: FileInput, options: LintFileOptions): Promise<LintedFile> {
    const settings = this.settingsOf(options);
    const diagnostics = new DiagnosticList(options, (each) => {
      const found = configured(each, settings);
      return found && options.takes?.(found) ? undefined : found;
    });
    const gpus = settings.destinations.filter((to): to is Gpu => !(to instanceof GpuArch));
    const needsVerdict = gpus.length > 0 && fileRulesOf(settings).some(({ needsGpu }) => needsGpu);
    const reader = new Reader(this.readingOf(options, needsVerdict), options, diagnostics);
    const [unjudged, kept] = [new Unjudged(settings), [] as Fatbin[]];
    const settingsOf = (member: string | null): Settings => this.settingsOf(options, member);
    const lintKernels = (fatbin: Fatbin): void =>
      lintFatbin(fatbin, settingsOf(fatbin.member), unjudged, diagnostics);
    for await (const fatbin of reader.read(input)) {
      options.onFatbin?.(fatbin);
      const waits = awaitsLink(fatbin);
      if (!waits) lintKernels(fatbin);
      // A library has too many kernels to hold for nothing.
      kept.push(
        needsVerdict || waits ? fatbin : { ...fatbin, images: fatbin.images.map(withoutContents) },
      );
    }
    const read = { libraries: reader.librariesWith(kept) };
    const whole = (await asContainer(input)) && { member: null };
    const finish: LintedFile["finish"] = (others, isLinked = () => false) => {
      const file = withContents(asLinked(read, others), (contents, _, fatbin) =>
        awaitsLink(fatbin) && contents.unresolved.length > 0
          ? { ...contents, kernels: contents.kernels.filter(({ name }) => !isLinked(name)) }
          : contents,
      );
      fatbinsOf(file).filter(awaitsLink).forEach(lintKernels);
      const inventory = needsVerdict && inventoryOf(file);
      const coverages = inventory
        ? gpus.map((gpu) => coverageOf(inventory, { gpu, driver: this.driver }))
        : [];
      // That rule reports each kernel, in a form that an override or a baseline can excuse.
      const isByKernel = !!whole && (settings.rules["policy/require-gpus"] ?? "off") !== "off";
      const destinations = settings.destinations.filter(
        (to) => !isByKernel || to instanceof GpuArch,
      );
      diagnostics.add(lintAlternatives(file, { ...settings, destinations }));
      const facts = { bytes: sizeOfInput(input) ?? 0, coverages };
      const found = groupBy(lintWholeFile(facts, settingsOf), ({ fatbin }) => fatbin);
      for (const [fatbin, same] of found) {
        const place = whole && { member: fatbin?.member ?? null };
        diagnostics.add(fatbin ? withSourcesIn(fatbin, same) : same, undefined, place);
      }
      diagnostics.add(unjudged.diagnostics(), undefined, whole);
      return diagnostics.result();
    };
    return { ...read, unjudged, isBinary: !!whole, finish };
  }

  private readingOf(options: LintFileOptions, needsVerdict: boolean): Reading {
    const { file = "", path = file } = options;
    const settings = this.settingsOf(options);
    const { destinations, registry } = settings;
    const onlyGpus = destinations.length > 0 && !destinations.some((to) => to instanceof GpuArch);
    const hasOverrides = !!this.options.overrides?.length;
    // A finding in a cubin takes its source line from PTX, and the user's own rules read headers.
    const isOptIn = ({ id, severity }: Rule): boolean => severity === "off" || isCustomId(id);
    const needsPtx =
      hasOverrides || registry.some((rule) => isOptIn(rule) && mayBeOn(rule, settings));
    const reading = {
      destinations,
      needsPtx,
      sources: true,
      lint: { options: this.options, path },
    };
    if (needsVerdict) return { ...reading, about: "all", reports: "assembly" };
    return { ...reading, about: onlyGpus && !hasOverrides ? "loaded" : "linked" };
  }
}

/** PTX is linted as it is opened. A cubin's kernels are plain data, and are linted here. */
function lintFatbin(fatbin: Fatbin, all: Settings, unjudged: Unjudged, list: DiagnosticList): void {
  for (const image of fatbin.images) {
    const { judged, kernels = [] } = image.contents ?? {};
    if (!judged) continue;
    const settings = { ...settingsFor(judged, all), record: fatbin.record };
    unjudged.add(kernels, image.arch, settings);
    const found = image.kind === "cubin" ? lintCompiled(image, settings) : [];
    if (found.length > 0) list.add(withSourcesIn(fatbin, found), undefined, placeOf(fatbin, image));
  }
}

/** A finding takes its source line from the PTX of its fatbin. */
function withSourcesIn(fatbin: Fatbin, found: readonly Diagnostic[]): Diagnostic[] {
  const sources = new Map(
    copiesIn([fatbin]).flatMap(({ definition: { name, source } }) =>
      source ? [[name, source.from]] : [],
    ),
  );
  return withSources(found, (name) => sources.get(name));
}
