import { Bodies } from "../analysis/module/bodies.js";
import { BinaryError, orError } from "../binary/binary-error.js";
import { type Cubin, readCubin } from "../binary/cubin.js";
import type { Decompressor } from "../binary/decompress.js";
import { lintModule } from "../lint/engine.js";
import { type FileLintOptions, settingsByPath } from "../lint/overrides.js";
import { isAssemblerError, RULES } from "../lint/rules.js";
import { DEFAULT_SETTINGS, type Settings } from "../lint/settings.js";
import type { ImageContents, LaunchRecord } from "../model/package.js";
import type { SourceModule } from "../syntax/ast.js";
import { readEmbeddedModule } from "../syntax/read-modules.js";
import { isFromReader, isParseError } from "../syntax/reader-rules.js";
import { type Diagnostic, error } from "../text/diagnostic.js";
import { contentsOfCubin, contentsOfModule, type Detail } from "./contents.js";
import { reportedIn, type ReportedDiagnostic } from "./file-result.js";
import {
  isCubin,
  type PackedImage,
  type StoredImage,
  type StoredFatbin,
  type ReadEvents,
} from "./input.js";

/** Which of lint's diagnostics of PTX a question reports. */
const REPORTS = {
  all: () => true,
  assembly: isAssemblerError,
  syntax: isParseError,
  // How the file was saved, and a missing preamble, change no header.
  layout: (found) => (isFromReader(found) ? isParseError(found) : isAssemblerError(found)),
} as const satisfies Record<string, (diagnostic: Diagnostic) => boolean>;

/** What to do with each image of a file. It is plain data, apart from rules of the user's own. */
export interface Task extends Detail {
  /** Without it, PTX is not linted, and only the parser's diagnostics are reported. */
  readonly reports?: keyof typeof REPORTS;
  /** The user's settings, and the path by which their overrides know the file. */
  readonly lint?: { readonly options: FileLintOptions; readonly path: string };
  readonly file: string;
  readonly excerpts: boolean;
}

export interface Request {
  readonly image: PackedImage | SourceModule | Cubin;
  readonly member: string | null;
  readonly record: LaunchRecord | undefined;
  /** Whether the image is a file of its own. */
  readonly isFile: boolean;
  /** Whether only its toolkit and its kernels are needed, so that PTX is not linted. */
  readonly isOutline: boolean;
  /** Under the user's settings: indexes into their destinations, or only their own rules, or no rule. */
  readonly judged: readonly number[] | "by own rules" | undefined;
}

export type Opened =
  | { readonly contents: ImageContents; readonly diagnostics: readonly ReportedDiagnostic[] }
  | { readonly problem: Diagnostic };

/** Opens images on other threads, each with an `Opener`. */
export interface Pool {
  readonly size: number;
  open(task: Task, requests: readonly Request[]): Promise<Opened[]>;
}

/** Decompresses and parses images. What it gives is good only until the next one. */
export class Decoder {
  private decompressor: Decompressor | undefined;
  /** The module whose text is in the decompressor's memory. */
  private current: SourceModule | undefined;

  /** The tree of a PTX image, for a question that needs more than the model keeps. */
  async moduleOf(
    image: StoredImage,
    { member }: StoredFatbin,
    { onProblem }: ReadEvents,
  ): Promise<SourceModule | undefined> {
    const opened = image.load && (await orError(async () => this.decode(await image.load!())));
    if (!(opened instanceof BinaryError)) return opened as SourceModule | undefined;
    onProblem(error(opened.rule, opened.message), { member, image });
    return undefined;
  }

  /** Throws a BinaryError. */
  async decode(image: Request["image"]): Promise<SourceModule | Cubin> {
    if (!("payload" in image)) return image;
    this.current?.text.release();
    this.current = undefined;
    this.decompressor ??= new (await import("../binary/decompress.js")).Decompressor();
    const bytes = await this.decompressor.expand(image.encoding, image.payload, image.size);
    if (image.kind === "cubin") return readCubin(bytes);
    return (this.current = { ...readEmbeddedModule(bytes), ptxasOptions: image.options });
  }
}

/** Turns images into what the model keeps of them, in this thread. */
export class Opener {
  private readonly task: Task;
  private readonly decoder: Decoder;
  private settingsAt: ((path: string, member: string | null) => Settings) | undefined;

  constructor(task: Task, decoder = new Decoder()) {
    this.task = task;
    this.decoder = decoder;
  }

  async open(requests: readonly Request[]): Promise<Opened[]> {
    const { task, decoder } = this;
    this.settingsAt ??= task.lint && (await settingsByPath(task.lint.options));
    const results: Opened[] = [];
    const known = new Map<string, unknown>();
    for (const request of requests) {
      const opened = await orError(() => decoder.decode(request.image));
      const detail = { ...task, isFile: request.isFile };
      if (opened instanceof BinaryError) {
        results.push({ problem: error(opened.rule, opened.message) });
      } else if (!isCubin(opened)) results.push(this.ofModule(opened, request, detail));
      else results.push({ contents: contentsOfCubin(opened, detail, known), diagnostics: [] });
    }
    return results;
  }

  private ofModule(module: SourceModule, request: Request, detail: Detail): Opened {
    const { reports, lint } = this.task;
    const bodies = new Bodies(module);
    const byDefault =
      reports && !request.isOutline
        ? lintModule(module, { ...DEFAULT_SETTINGS, record: request.record }, bodies)
        : undefined;
    const found = lint
      ? this.linted(module, bodies, request)
      : (byDefault?.filter(REPORTS[reports!]) ?? module.diagnostics);
    return {
      diagnostics: reportedIn(module.text, found, this.task),
      contents: contentsOfModule(module, bodies, byDefault?.filter(isAssemblerError), detail),
    };
  }

  private linted(module: SourceModule, bodies: Bodies, request: Request): Diagnostic[] {
    const { member, record, judged } = request;
    if (!judged) return [];
    const settings = this.settingsAt!(this.task.lint!.path, member);
    return lintModule(module, { ...settingsFor(judged, settings), record }, bodies);
  }
}

export function settingsFor(judged: NonNullable<Request["judged"]>, settings: Settings): Settings {
  return judged === "by own rules"
    ? { ...settings, destinations: [], registry: settings.registry.slice(RULES.length) }
    : { ...settings, destinations: judged.map((index) => settings.destinations[index]!) };
}
