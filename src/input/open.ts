import { copyKeyOf } from "../analysis/kernel/identity.js";
import { Bodies } from "../analysis/module/bodies.js";
import { orDiagnostic } from "../binary/binary-error.js";
import { type Cubin, readCubin } from "../binary/cubin.js";
import type { Decompressor } from "../binary/decompress.js";
import { lintModule } from "../lint/engine.js";
import { SettingsByPath } from "../lint/overrides.js";
import { isAssemblerError, RULES } from "../lint/rules.js";
import { DEFAULT_SETTINGS, type Settings } from "../lint/settings.js";
import type { ImageContents, Fatbin } from "../model/package.js";
import type { SourceModule } from "../syntax/ast.js";
import { readEmbeddedModule } from "../syntax/read-modules.js";
import { isFromReader, isParseError } from "../syntax/reader-rules.js";
import { type Diagnostic } from "../text/diagnostic.js";
import { contentsOfCubin, contentsOfModule, type Detail } from "./contents.js";
import { reportedIn, type ReportedDiagnostic } from "./file-result.js";
import {
  isCubin,
  type StoredImage,
  type StoredFatbin,
  type ReadEvents,
  type LoadedImage,
} from "./input.js";
import type { Question, Need } from "./plan.js";

/** Which of lint's diagnostics of PTX a question reports. */
const REPORTS = {
  all: () => true,
  assembly: isAssemblerError,
  syntax: isParseError,
  // How the file was saved, and a missing preamble, change no header.
  layout: (found) => (isFromReader(found) ? isParseError(found) : isAssemblerError(found)),
} as const satisfies Record<string, (diagnostic: Diagnostic) => boolean>;

/** What to do with each image of a file. It is plain data, apart from rules of the user's own. */
export interface Task extends Detail, Pick<Question, "lint"> {
  /** Without it, PTX is not linted, and only the parser's diagnostics are reported. */
  readonly reports?: keyof typeof REPORTS;
  readonly file: string;
  readonly excerpts: boolean;
}

/** What to open of one fatbin. */
export interface Request extends Pick<Fatbin, "member" | "record"> {
  /** Whether its image is a file of its own. */
  readonly isFile: boolean;
  /** In the order of its images, with nothing for one that stays closed. */
  readonly images: readonly (Wanted | undefined)[];
}

export interface Wanted extends Need {
  /** A diagnostic says why it could not be read from its file. */
  readonly image: LoadedImage | Diagnostic;
}

export type Opened =
  | { readonly contents: ImageContents; readonly diagnostics: readonly ReportedDiagnostic[] }
  | Diagnostic
  | undefined;

/** Opens images on other threads, each with an `Opener`. */
export interface Pool {
  readonly size: number;
  open(task: Task, requests: readonly Request[]): Promise<Opened[][]>;
}

/** Decompresses and parses images. What it gives is good only until the next one. */
export class Decoder {
  private decompressor: Decompressor | undefined;
  /** The module whose text is in the decompressor's memory. */
  private current: SourceModule | undefined;

  /** A diagnostic says why an image cannot be read. */
  async decode(image: Wanted["image"]): Promise<SourceModule | Cubin | Diagnostic> {
    if (!("payload" in image)) return image;
    this.current?.text.release();
    this.current = undefined;
    const decompressor = (this.decompressor ??= new (
      await import("../binary/decompress.js")
    ).Decompressor());
    return orDiagnostic(async () => {
      const bytes = await decompressor.expand(image.encoding, image.payload, image.size);
      if (image.kind === "cubin") return readCubin(bytes);
      return (this.current = { ...readEmbeddedModule(bytes), ptxasOptions: image.options });
    });
  }

  /** The tree of a PTX image, for a question that needs more than the model keeps. */
  async moduleOf(
    image: StoredImage,
    { member }: StoredFatbin,
    { onProblem }: ReadEvents,
  ): Promise<SourceModule | undefined> {
    const opened = image.load && (await this.decode(await image.load()));
    if (!opened || !("rule" in opened)) return opened as SourceModule | undefined;
    onProblem(opened, { member, image });
    return undefined;
  }
}

/** Turns images into what the model keeps of them, in this thread. */
export class Opener {
  private settings: SettingsByPath | undefined;

  constructor(
    private readonly task: Task,
    private readonly decoder = new Decoder(),
  ) {}

  async open(requests: readonly Request[]): Promise<Opened[][]> {
    this.settings ??= this.task.lint && (await SettingsByPath.of(this.task.lint.options));
    const [results, known] = [[] as Opened[][], new Map<string, unknown>()];
    for (const request of requests) results.push(await this.openFatbin(request, known));
    return results;
  }

  /** The outlines come last, and leave out the kernels that the other images have. */
  private async openFatbin(request: Request, known: Map<string, unknown>): Promise<Opened[]> {
    const results: Opened[] = [];
    let repeats: Set<string> | undefined;
    const inOrder = [...request.images.entries()].sort(
      ([, a], [, b]) => Number(!!a?.isOutline) - Number(!!b?.isOutline),
    );
    for (const [index, wanted] of inOrder) {
      if (!wanted) continue;
      if (wanted.isOutline) repeats ??= repeatsOf(results);
      const image = await this.decoder.decode(wanted.image);
      const detail = { ...this.task, isFile: request.isFile, judged: wanted.judged, repeats };
      if ("rule" in image) results[index] = image;
      else if (!isCubin(image)) results[index] = this.ofModule(image, request, wanted, detail);
      else results[index] = { contents: contentsOfCubin(image, detail, known), diagnostics: [] };
    }
    return results;
  }

  private ofModule(
    module: SourceModule,
    { member, record }: Request,
    { isOutline, judged }: Need,
    detail: Detail,
  ): Opened {
    const { reports, lint } = this.task;
    const bodies = new Bodies(module);
    const under = (settings: Settings): Diagnostic[] =>
      lintModule(module, { ...settings, record }, bodies);
    const byDefault = reports && !isOutline ? under(DEFAULT_SETTINGS) : undefined;
    const found = lint
      ? judged && under(settingsFor(judged, this.settings!.at(lint.path, member)))
      : (byDefault?.filter(REPORTS[reports!]) ?? module.diagnostics);
    return {
      diagnostics: reportedIn(module.text, found ?? [], this.task),
      contents: contentsOfModule(module, bodies, byDefault?.filter(isAssemblerError), detail),
    };
  }
}

/** A kernel with no parameters may be a probe in one image and not in another, so all its copies stay. */
function repeatsOf(results: readonly Opened[]): Set<string> {
  const kernels = results.flatMap((each) =>
    each && "contents" in each ? each.contents.kernels : [],
  );
  return new Set(kernels.filter(({ params }) => params.length > 0).map(copyKeyOf));
}

export function settingsFor(judged: NonNullable<Need["judged"]>, settings: Settings): Settings {
  return judged === "by own rules"
    ? { ...settings, destinations: [], registry: settings.registry.slice(RULES.length) }
    : { ...settings, destinations: judged.map((index) => settings.destinations[index]!) };
}
