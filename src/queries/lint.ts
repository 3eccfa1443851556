import { kernelHeaders } from "../analysis/kernel/kernels.js";
import { coverageOf } from "../analysis/load/coverage.js";
import { inventoryOf } from "../analysis/load/inventory.js";
import { ByteSource } from "../binary/byte-source.js";
import {
  type FileInput,
  type Input,
  isCubin,
  placeOf,
  type ReadEvents,
  sourceOf,
  type StoredFatbin,
} from "../input/input.js";
import { asContainer, readInput } from "../input/read-input.js";
import { Alternatives } from "../lint/alternatives.js";
import {
  fileRulesOf,
  lintCompiled,
  lintModule,
  lintWholeFile,
  severityOf,
  withSources,
} from "../lint/engine.js";
import { isAssemblerError } from "../lint/rules.js";
import type { Settings } from "../lint/settings.js";
import { Unjudged } from "../lint/unjudged.js";
import { Names } from "../names/names.js";
import { sourceLinesOf } from "../syntax/source-lines.js";
import { GpuArch } from "../targets/gpu-arch.js";
import type { Gpu } from "../targets/gpus.js";
import type { Diagnostic, SourceLine } from "../text/diagnostic.js";
import { detach } from "../text/source-text.js";
import { type Accepts, DiagnosticList, type FileResult, withDemangled } from "./file-result.js";
import { type FileLintOptions, settingsByPath } from "./lint-settings.js";
import { driverOf, type QueryOptions } from "./options.js";
import { imagesFor, readPackage } from "./read-package.js";

export interface LintFileOptions extends QueryOptions {
  /** The path that overrides match. Without it, `file`. */
  readonly path?: string;
  /** Whether a finding is left out, as one in a baseline is. */
  readonly accepts?: Accepts | undefined;
}

/** Lints any number of files. */
export class Linter {
  private readonly settingsFor: (paths: readonly string[]) => Settings;
  private readonly names: Names;
  private readonly driver: number | undefined;

  private constructor(
    settingsFor: Linter["settingsFor"],
    names: Names,
    driver: number | undefined,
  ) {
    this.settingsFor = settingsFor;
    this.names = names;
    this.driver = driver;
  }

  static async create(options: FileLintOptions): Promise<Linter> {
    const names = new Names();
    // Overrides match demangled names, and the engine cannot wait for the demangler.
    if (options.overrides?.some?.(({ kernels }) => kernels)) await names.load();
    return new Linter(await settingsByPath(options, names), names, driverOf(options));
  }

  settingsOf({ file = "", path = file }: LintFileOptions, member: string | null = null): Settings {
    return this.settingsFor(member === null ? [path] : [path, member, `${path}/${member}`]);
  }

  /** Whether `lint` reads this file twice, so that it cannot be a stream. */
  readsTwice(options: LintFileOptions): boolean {
    return fileRulesOf(this.settingsOf(options)).length > 0;
  }

  async lint(input: FileInput, options: LintFileOptions): Promise<FileResult> {
    const settings = this.settingsOf(options);
    const diagnostics = new DiagnosticList(options, options.accepts);
    const [alternatives, unjudged] = [new Alternatives(settings), new Unjudged(settings)];
    for await (const fatbin of readInput(input, configuredEvents(diagnostics, settings))) {
      const own = { ...this.settingsOf(options, fatbin.member), record: fatbin.record };
      await lintImages(fatbin, alternatives.add(fatbin, own), diagnostics, unjudged);
    }
    const fileRules = fileRulesOf(settings);
    for (const rule of fileRules) unjudged.add(rule);
    const ofFile =
      fileRules.length > 0
        ? await this.lintAsOne(input as Input | ByteSource, settings, options)
        : [];
    diagnostics.add(alternatives.finish());
    diagnostics.add(
      [...ofFile, ...unjudged.warnings()],
      undefined,
      (await asContainer(input)) && { member: null },
    );
    return withDemangled(diagnostics.result(), this.names);
  }

  private async lintAsOne(
    input: Input | ByteSource,
    settings: Settings,
    options: QueryOptions,
  ): Promise<Diagnostic[]> {
    const { driver } = this;
    const needsGpus = fileRulesOf(settings).some(({ needsGpu }) => needsGpu);
    const gpus = needsGpus
      ? settings.destinations.filter((to): to is Gpu => !(to instanceof GpuArch))
      : [];
    const reading = { opens: imagesFor(gpus, driver), reports: isAssemblerError };
    const inventory = gpus.length > 0 && inventoryOf(await readPackage(input, reading, options));
    const coverages = inventory ? gpus.map((gpu) => coverageOf(inventory, { gpu, driver })) : [];
    return lintWholeFile({ bytes: sourceOf(input).size, coverages }, settings);
  }
}

/** `settings` has an item for each image to lint. */
async function lintImages(
  fatbin: StoredFatbin,
  settings: readonly (Settings | undefined)[],
  diagnostics: DiagnosticList,
  unjudged: Unjudged,
): Promise<void> {
  let sources: ReadonlyMap<string, SourceLine | undefined> | undefined;
  for (const [index, image] of fatbin.images.entries()) {
    const [own, place] = [settings[index], placeOf(fatbin, image)];
    const opened = own && (await image.open?.());
    if (!own || !opened) continue;
    if (isCubin(opened)) {
      const found = lintCompiled(opened.kernels, image.arch!, own, unjudged);
      if (found.length > 0) sources ??= await sourcesIn(fatbin);
      diagnostics.add(
        withSources(found, (kernel) => sources!.get(kernel)),
        undefined,
        place,
      );
    } else diagnostics.add(lintModule(opened, own, undefined, unjudged), opened.text, place);
  }
}

/** A cubin takes its source lines from the PTX of its fatbin. */
async function sourcesIn({ images }: StoredFatbin): Promise<Map<string, SourceLine | undefined>> {
  const module = await images.findLast(({ kind }) => kind === "ptx")?.open?.();
  if (!module || isCubin(module)) return new Map();
  const lineOf = sourceLinesOf(module);
  return new Map(kernelHeaders(module.functions).map(({ name }) => [detach(name), lineOf(name)]));
}

/** The problems of a binary have rule ids, so the user's settings apply to them too. */
export function configuredEvents({ events }: DiagnosticList, settings: Settings): ReadEvents {
  return {
    ...events,
    onProblem(problem, place) {
      const severity = severityOf({ id: problem.rule, severity: problem.severity }, settings);
      if (severity) events.onProblem({ ...problem, severity }, place);
    },
  };
}
