import { asLinked } from "../analysis/link/as-linked.js";
import { expandedBytes } from "../analysis/load/select-image.js";
import { BinaryError, orError } from "../binary/binary-error.js";
import type { Fatbin, Image, Library, Package } from "../model/package.js";
import { error } from "../text/diagnostic.js";
import { getOrAdd, groupBy } from "../text/group.js";
import { DiagnosticList, type FileResult } from "./file-result.js";
import { type AnyInput, sizeOfInput } from "./folder.js";
import { placeOf, type ReadEvents, type StoredFatbin, type StoredImage } from "./input.js";
import { listInput } from "./list.js";
import { type Opened, Opener, type Request, type Task } from "./open.js";
import type { ReadOptions } from "./options.js";
import { askedAbout, plan, type Question } from "./plan.js";
import { launchRecordOf } from "./triton.js";

/** What to open of a file, and what to keep of it. */
export interface Reading extends Question, Omit<Task, "file" | "excerpts"> {
  readonly loadableOnly?: boolean;
}

/** A file that has been read. */
export interface ReadFile extends Package {
  readonly result: FileResult;
  /** Unknown for a stream. */
  readonly bytes: number | undefined;
}

/** In expanded bytes: what a thread gets at a time, and what is opened here before one is started. */
const JOB_BYTES = 2 ** 23;
const BEFORE_POOL = 2 ** 25;

/** Fatbins in their order, with the images that are being opened. */
interface Job {
  readonly fatbins: StoredFatbin[];
  readonly requests: Map<StoredImage, Request | Opened>;
  bytes: number;
}

interface Running {
  readonly job: Job;
  /** The problems that listing met before this job. */
  readonly before: Parameters<ReadEvents["onProblem"]>[];
  readonly opened: Promise<Opened[]>;
}

export async function readPackage(
  input: AnyInput,
  reading: Reading,
  options: ReadOptions,
): Promise<ReadFile> {
  const reader = new Reader(reading, options);
  const fatbins: Fatbin[] = [];
  for await (const fatbin of reader.read(input)) fatbins.push(fatbin);
  const libraries = reader.librariesWith(fatbins);
  return asLinked({ result: reader.diagnostics.result(), libraries, bytes: sizeOfInput(input) });
}

/** Reads one file into the model: it lists, plans and opens. Nothing of the file's text is kept. */
export class Reader {
  readonly diagnostics: DiagnosticList;
  /** Under the user's settings: how each image is to be judged. */
  readonly asked = new WeakMap<Image, Request["judged"]>();
  private readonly reading: Reading;
  private readonly options: ReadOptions;
  private readonly task: Task;
  private readonly opener: Opener;
  private readonly libraries = new Map<string | null, Omit<Library, "fatbins">>();
  /** A library has each name once for each architecture. It is held only once. */
  private readonly names = new Map<string, string>();
  private openedBytes = 0;

  constructor(reading: Reading, options: ReadOptions, diagnostics = new DiagnosticList(options)) {
    const { about: _a, destinations: _d, ...task } = reading;
    this.reading = reading;
    this.options = options;
    this.diagnostics = diagnostics;
    this.task = { ...task, file: diagnostics.file, excerpts: options.excerpts ?? false };
    this.opener = new Opener(this.task);
  }

  /** Each fatbin, with the images opened that the question needs. Threads do not change the order. */
  async *read(input: AnyInput): AsyncGenerator<Fatbin> {
    const { pool, onProgress, record } = this.options;
    const problems: Running["before"] = [];
    const events: ReadEvents = {
      onProblem: (...problem) => void problems.push(problem),
      onLibrary: (path, facts) => this.learn(path, facts),
      onProgress,
      record: record && launchRecordOf(record),
      loadableOnly: this.reading.loadableOnly,
    };
    const running: Running[] = [];
    for await (const fatbins of listInput(input, events)) {
      for await (const job of this.jobsOf(fatbins)) {
        const requests = [...job.requests.values()].filter((each) => "image" in each);
        const usesPool = pool && this.isForPool(job, requests);
        const opened = usesPool ? pool.open(this.task, requests) : this.opener.open(requests);
        // It is awaited in its turn, and must not count as unhandled until then.
        opened.catch(() => {});
        running.push({ job, before: problems.splice(0), opened });
        if (!usesPool) await opened;
        yield* this.finish(running, usesPool ? 3 * pool.size : 0);
      }
    }
    yield* this.finish(running, 0);
    for (const problem of problems) this.diagnostics.addProblem(...problem);
  }

  get isComplete(): boolean {
    return [...this.libraries.values()].every((library) => library.isComplete);
  }

  /** Call this after `read`. A library with no device code is left out, unless it may have had some. */
  librariesWith(fatbins: readonly Fatbin[]): Library[] {
    const byPath = groupBy(fatbins, ({ library }) => library);
    return [...new Set([...byPath.keys(), ...this.libraries.keys()])]
      .map((path) => ({ ...this.learn(path, {}), fatbins: byPath.get(path) ?? [] }))
      .filter((library) => library.fatbins.length > 0 || !library.isComplete);
  }

  private learn(path: string | null, facts: Partial<Library>): Omit<Library, "fatbins"> {
    const known = this.libraries.get(path) ?? { path, isComplete: true };
    const lost = facts.lostBytes && { lostBytes: (known.lostBytes ?? 0) + facts.lostBytes };
    return this.libraries.set(path, { ...known, ...facts, ...lost }).get(path)!;
  }

  private async *jobsOf(fatbins: readonly StoredFatbin[]): AsyncGenerator<Job> {
    const { destinations = [], lint } = this.reading;
    const planned = plan(fatbins, this.reading);
    const asked = lint && askedAbout(fatbins, destinations);
    let job: Job = { fatbins: [], requests: new Map(), bytes: 0 };
    for (const fatbin of fatbins) {
      const { images, member, record, bare, host, isLeftOver } = fatbin;
      // The user's own rules read headers, so they need PTX even where each GPU loads a cubin.
      const modules = isLeftOver ? [] : images.filter(({ kind }) => kind === "ptx");
      const forOwnRules = !modules.some((image) => asked?.has(image)) && modules.at(-1);
      for (const stored of images.filter((image) => image.load && planned.has(image))) {
        const image = await orError(stored.load!);
        const judged =
          asked?.get(stored)?.map((to) => destinations.indexOf(to)) ??
          (stored === forOwnRules ? "by own rules" : undefined);
        job.requests.set(
          stored,
          image instanceof BinaryError
            ? { problem: error(image.rule, image.message) }
            : {
                image,
                member,
                record,
                isFile: !!bare && !host,
                isOutline: planned.get(stored) === "outline",
                judged,
              },
        );
        job.bytes += expandedBytes(stored);
      }
      job.fatbins.push(fatbin);
      if (job.bytes < JOB_BYTES) continue;
      yield job;
      job = { fatbins: [], requests: new Map(), bytes: 0 };
    }
    if (job.fatbins.length > 0) yield job;
  }

  /** What is parsed already cannot leave this thread, and neither can a function of the user's. */
  private isForPool({ bytes }: Job, requests: readonly Request[]): boolean {
    const canLeave =
      requests.length > 0 &&
      requests.every(({ image }) => "payload" in image) &&
      !this.task.lint?.options.customRules?.length;
    return canLeave && (this.openedBytes += bytes) > BEFORE_POOL;
  }

  /** Waits for the oldest jobs, until only `keep` are left. */
  private async *finish(running: Running[], keep: number): AsyncGenerator<Fatbin> {
    while (running.length > keep) {
      const { job, before, opened } = running.shift()!;
      for (const problem of before) this.diagnostics.addProblem(...problem);
      yield* this.fatbinsOf(job, await opened);
    }
  }

  private *fatbinsOf({ fatbins, requests }: Job, results: Opened[]): Generator<Fatbin> {
    const next = results.values();
    for (const fatbin of fatbins) {
      const images = fatbin.images.map((stored): Image => {
        const { load: _, ...listed } = stored;
        const request = requests.get(stored);
        if (!request) return listed;
        const opened = "image" in request ? next.next().value! : request;
        if ("problem" in opened) {
          this.learn(fatbin.library, { isComplete: false });
          this.diagnostics.addProblem(opened.problem, { member: fatbin.member, image: listed });
          return { ...listed, state: "unreadable", contents: undefined };
        }
        this.diagnostics.addReported(opened.diagnostics, placeOf(fatbin, listed));
        for (const kernel of opened.contents.kernels as readonly { name: string }[]) {
          kernel.name = getOrAdd(this.names, kernel.name, () => kernel.name);
        }
        const image = { ...listed, state: "opened", contents: opened.contents } as const;
        this.asked.set(image, (request as Request).judged);
        return image;
      });
      const isOutline = (index: number): boolean =>
        !!(requests.get(fatbin.images[index]!) as Request | undefined)?.isOutline;
      yield { ...fatbin, images: withoutRepeats(images, isOutline) };
    }
  }
}

/** An outline keeps only the kernels that the whole images lack. The rest would be most of the memory. */
function withoutRepeats(
  images: readonly Image[],
  isOutline: (index: number) => boolean,
): readonly Image[] {
  if (!images.some((_, index) => isOutline(index))) return images;
  const whole = images.flatMap(({ contents }, index) =>
    isOutline(index) ? [] : (contents?.kernels ?? []),
  );
  const known = new Set(whole.map(({ name }) => name));
  return images.map((image, index) => {
    if (!image.contents || !isOutline(index)) return image;
    const kernels = image.contents.kernels.filter(({ name }) => !known.has(name));
    return { ...image, contents: { ...image.contents, kernels } };
  });
}
