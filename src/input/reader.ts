import { asLinked } from "../analysis/link/as-linked.js";
import { expandedBytes } from "../analysis/load/select-image.js";
import type { Fatbin, Image, Library, Package } from "../model/package.js";
import { getOrAdd, groupBy, sum } from "../text/group.js";
import { DiagnosticList, type FileResult } from "./file-result.js";
import { type AnyInput, sizeOfInput } from "./folder.js";
import { placeOf, type ReadEvents, type StoredFatbin } from "./input.js";
import { listInput } from "./list.js";
import { type Opened, Opener, type Request, type Task, type Wanted } from "./open.js";
import type { ReadOptions } from "./options.js";
import { plan, type Question, type Need } from "./plan.js";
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

/** In expanded bytes: what a thread gets at a time, and how much there must be before one is started. */
const JOB_BYTES = 2 ** 23;
const BEFORE_POOL = 2 ** 25;

/** Fatbins in their order, with the images that are being opened. */
interface Job {
  readonly fatbins: readonly StoredFatbin[];
  /** The problems that listing met before this job. */
  readonly before: readonly Parameters<ReadEvents["onProblem"]>[];
  readonly opened: Promise<Opened[][]>;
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
  private readonly task: Task;
  private readonly opener: Opener;
  private readonly libraries = new Map<string | null, Omit<Library, "fatbins">>();
  /** A library has each name once for each architecture. It is held only once. */
  private readonly names = new Map<string, string>();

  constructor(
    private readonly reading: Reading,
    private readonly options: ReadOptions,
    readonly diagnostics = new DiagnosticList(options),
  ) {
    const { about: _a, destinations: _d, ...task } = reading;
    this.task = { ...task, file: diagnostics.file, excerpts: options.excerpts ?? false };
    this.opener = new Opener(this.task);
  }

  /** Each fatbin, with the images opened that the question needs. Threads do not change the order. */
  async *read(input: AnyInput): AsyncGenerator<Fatbin> {
    const { pool, onProgress, record } = this.options;
    const problems: Job["before"][number][] = [];
    const events: ReadEvents = {
      onProblem: (...problem) => void problems.push(problem),
      onLibrary: (path, facts) => this.learn(path, facts),
      onProgress,
      record: record && launchRecordOf(record),
      loadableOnly: this.reading.loadableOnly,
    };
    const running: Job[] = [];
    let plannedBytes = 0;
    for await (const all of listInput(input, events)) {
      const needs = plan(all, this.reading);
      const bytesOf = ({ images }: StoredFatbin): number =>
        sum(images.filter((image) => image.load && needs.has(image)).map(expandedBytes));
      plannedBytes += sum(all.map(bytesOf));
      for (const fatbins of batchesOf(all, bytesOf)) {
        const requests: Request[] = [];
        for (const fatbin of fatbins) requests.push(await requestOf(fatbin, needs));
        const usesPool = pool && plannedBytes > BEFORE_POOL && this.canLeave(requests);
        const opened = usesPool ? pool.open(this.task, requests) : this.opener.open(requests);
        // It is awaited in its turn, and must not count as unhandled until then.
        opened.catch(() => {});
        running.push({ fatbins, before: problems.splice(0), opened });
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

  /** What is parsed already cannot leave this thread, and neither can a function of the user's. */
  private canLeave(requests: readonly Request[]): boolean {
    const wanted = requests.flatMap(({ images }) => images.filter((each) => !!each));
    return (
      wanted.length > 0 &&
      wanted.every(({ image }) => "payload" in image) &&
      !this.task.lint?.options.customRules?.length
    );
  }

  /** Waits for the oldest jobs, until only `keep` are left. */
  private async *finish(running: Job[], keep: number): AsyncGenerator<Fatbin> {
    while (running.length > keep) {
      const { fatbins, before, opened } = running.shift()!;
      for (const problem of before) this.diagnostics.addProblem(...problem);
      for (const [at, results] of (await opened).entries()) {
        const fatbin = fatbins[at]!;
        const images = fatbin.images.map(({ load: _, ...listed }, index) =>
          this.imageOf(fatbin, listed, results[index]),
        );
        yield { ...fatbin, images };
      }
    }
  }

  private imageOf(fatbin: Fatbin, listed: Image, opened: Opened): Image {
    if (!opened) return listed;
    if ("rule" in opened) {
      this.learn(fatbin.library, { isComplete: false });
      this.diagnostics.addProblem(opened, { member: fatbin.member, image: listed });
      return { ...listed, state: "unreadable", contents: undefined };
    }
    this.diagnostics.addReported(opened.diagnostics, placeOf(fatbin, listed));
    for (const kernel of opened.contents.kernels as readonly { name: string }[]) {
      kernel.name = getOrAdd(this.names, kernel.name, () => kernel.name);
    }
    return { ...listed, state: "opened", contents: opened.contents };
  }
}

function* batchesOf<T>(items: readonly T[], bytesOf: (item: T) => number): Generator<T[]> {
  let [start, bytes] = [0, 0];
  for (const [index, item] of items.entries()) {
    if ((bytes += bytesOf(item)) < JOB_BYTES && index + 1 < items.length) continue;
    yield items.slice(start, index + 1);
    [start, bytes] = [index + 1, 0];
  }
}

async function requestOf(fatbin: StoredFatbin, needs: ReadonlyMap<Image, Need>): Promise<Request> {
  const images: (Wanted | undefined)[] = [];
  for (const image of fatbin.images) {
    const need = needs.get(image);
    images.push(need && image.load && { ...need, image: await image.load() });
  }
  const { member, record, bare, host } = fatbin;
  return { member, record, isFile: !!bare && !host, images };
}
