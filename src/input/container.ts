import { BINARY_RULES, BinaryError, orError, orDiagnostic } from "../binary/binary-error.js";
import { ByteSource } from "../binary/byte-source.js";
import { readCubin } from "../binary/cubin.js";
import type { FatbinEntry } from "../binary/fatbin.js";
import { readHost, type Region } from "../binary/host.js";
import { Expansion, requirePiece } from "../binary/limits.js";
import { deviceCodeIn } from "../binary/search.js";
import { platformOf } from "../binary/web-platform.js";
import type { ImageLabel } from "../model/package.js";
import { readEmbeddedModule } from "../syntax/read-modules.js";
import { error, warning, type Diagnostic } from "../text/diagnostic.js";
import { groupBy, addAt } from "../text/group.js";
import { counted } from "../text/phrase.js";
import { Folder } from "./folder.js";
import type { FatbinPlace, ReadEvents, StoredFatbin, StoredImage, PackedImage } from "./input.js";
import { fatbinsOfModule, fatbinsOfText, labelOf } from "./text.js";
import { type CodeFile, Unpacker } from "./unpack.js";

/** The fatbins of each file in a binary or a folder: of cubins, fatbins, host files, and archives of those. */
export function listContainer(
  input: ByteSource | Folder,
  events: ReadEvents,
): AsyncGenerator<readonly StoredFatbin[]> {
  return new ContainerLister(events).list(input);
}

class ContainerLister {
  private readonly expansion = new Expansion();
  private hasReported = false;
  /** The members whose own data is damaged. What their formats then lack would only say the same. */
  private readonly incomplete = new Set<string | null>();

  constructor(private readonly events: ReadEvents) {}

  async *list(input: ByteSource | Folder): AsyncGenerator<readonly StoredFatbin[]> {
    let readable = 0;
    const unreadable = new Map<string | null, number>();
    for await (const file of this.filesOf(input)) {
      for await (const fatbins of this.listFile(file)) {
        for (const fatbin of fatbins) {
          const { member, library, images, isLeftOver } = fatbin;
          if (images.some(({ state }) => state === "unreadable")) {
            this.events.onLibrary?.(library, { isComplete: false });
          }
          if (images.some(({ load }) => load)) {
            readable++;
            this.noteUnreadableImages(fatbin);
          } else if (images.length > 0 && !isLeftOver) {
            addAt(unreadable, member, 1);
          }
        }
        yield fatbins;
      }
    }
    for (const [member, count] of unreadable) {
      const message = `the kernels of ${counted(count, "fatbin")} are not listed: there is only LTO IR, or another form that only NVIDIA's tools read.${readable > 0 ? "" : " Give a linked build instead."}`;
      this.events.onProblem((readable > 0 ? warning : error)(BINARY_RULES.unreadable, message), {
        member,
      });
    }
    if (readable + unreadable.size > 0 || this.hasReported) return;
    const message = `this ${input instanceof Folder ? "folder" : "file"} has no device code: no fatbin, cubin or PTX was found in it. Check that it is a CUDA build.`;
    this.events.onProblem(error(BINARY_RULES.noDeviceCode, message), { member: null });
  }

  private async *filesOf(input: ByteSource | Folder): AsyncGenerator<CodeFile> {
    const { events, expansion } = this;
    const isFolder = input instanceof Folder;
    let done = 0;
    for await (const member of isFolder
      ? input.members()
      : [{ name: "", data: input, record: events.record }]) {
      const path = isFolder ? member.name : null;
      const [start, file] = [done, member.data];
      done += file.size;
      expansion.allow(file.size);
      const data = file.watched((offset) => events.onProgress?.(start + offset, input.size));
      const unpacker = new Unpacker(platformOf(file), expansion, events, (failure, place) => {
        this.report(failure, place);
        this.incomplete.add(place.member);
      });
      yield* unpacker.filesOf(
        { ...member, data },
        { member: path, library: path, record: member.record },
      );
    }
    events.onProgress?.(input.size, input.size);
  }

  /** The driver may load such an image in the place of those beside it. It never loads LTO IR. */
  private noteUnreadableImages({ member, images }: StoredFatbin): void {
    for (const image of images.filter(({ state }) => state === "unreadable")) {
      const message =
        "the kernels of this image are not listed: it is of an unknown kind, or compressed or hidden in an unknown way.";
      this.events.onProblem(warning(BINARY_RULES.unreadable, message), { member, image });
    }
  }

  private async *listFile(file: CodeFile): AsyncGenerator<readonly StoredFatbin[]> {
    const { source, format, place } = file;
    const fatbins: StoredFatbin[] = [];
    try {
      if (format === "ptx") return yield* fatbinsOfText(source, place);
      for await (const fatbin of this.fatbinsIn(source, format, place)) fatbins.push(fatbin);
    } catch (failure) {
      if (!(failure instanceof BinaryError)) throw failure;
      this.report(failure, place);
      if (format === "cubin") this.events.onLibrary?.(place.library, { lostBytes: source.size });
    }
    yield withLeftOvers(fatbins);
  }

  private async *fatbinsIn(
    source: ByteSource,
    format: Exclude<CodeFile["format"], "ptx">,
    place: FatbinPlace,
  ): AsyncGenerator<StoredFatbin> {
    if (format === "cubin") return yield await bareCubin(source, place);
    if (format === "fatbin") return yield* this.listRegion({ source, holds: "fatbins" }, place);
    if (format === "cached ptx") {
      const module = readEmbeddedModule(await source.readAll("the module"));
      return yield* fatbinsOfModule(module, place, {
        ...labelOf(module),
        load: async () => module,
      });
    }
    const { host, lacksDeviceLink, regions, error: failure } = await readHost(source, format);
    if (this.events.loadableOnly && host.kind === "object") return;
    if (failure) this.report(failure, place);
    this.events.onLibrary?.(place.library, { host, lacksDeviceLink });
    const ofObjects = {
      role: host.kind === "program" && !lacksDeviceLink ? "relinked" : "unlinked",
      isLeftOver: regions.some(({ holds }) => holds === "fatbins") && !lacksDeviceLink,
    } as const;
    for (const region of regions) {
      const own = { fatbins: {}, data: { role: "data" } as const, "unlinked fatbins": ofObjects };
      yield* this.listRegion(region, { ...place, host, ...own[region.holds] });
    }
  }

  private async *listRegion(region: Region, place: FatbinPlace): AsyncGenerator<StoredFatbin> {
    for await (const found of deviceCodeIn(region, this.expansion)) {
      if (found instanceof BinaryError) this.report(found, place);
      else if (found.kind === "lost") {
        this.events.onLibrary?.(place.library, { lostBytes: found.bytes });
      } else if (found.kind === "cubin") {
        const fatbin = await orError(() => bareCubin(found.source, place));
        if (fatbin instanceof BinaryError) this.report(fatbin, place);
        else yield fatbin;
      } else {
        const imageOf = (entry: FatbinEntry): StoredImage => this.imageOf(entry);
        const byObject = groupBy(found.entries, ({ object }) => object);
        const own = byObject.get(undefined) ?? [];
        byObject.delete(undefined);
        yield { origin: "container", ...place, images: own.map(imageOf) };
        // These are not alternatives but parts, so each is held as the object that it came from.
        for (const input of byObject.values()) {
          const images = input.map(imageOf);
          yield { origin: "container", ...place, role: "relinked", isPart: true, images };
        }
      }
    }
  }

  private imageOf(entry: FatbinEntry): StoredImage {
    const { kind, arch, version, encoding, payload, size, length, options } = entry;
    const label: ImageLabel = {
      kind,
      arch,
      isa: kind === "ptx" ? version : null,
      bytes: payload.size,
      entryBytes: length,
      ...((encoding === "lz4" || encoding === "zstd") && {
        compressed: { with: encoding, from: size },
      }),
    };
    if (kind === "lto") return { ...label, state: "listed" };
    if (encoding === "unknown" || kind === "unknown") return { ...label, state: "unreadable" };
    const load = (): Promise<PackedImage | Diagnostic> =>
      orDiagnostic(async () => {
        requirePiece("the image", size);
        if (encoding !== "stored") this.expansion.add("the image", size);
        payload.reached(payload.size);
        return { kind, encoding, size, options, payload: await payload.readAll("the image") };
      });
    return { ...label, state: "listed", load };
  }

  private report({ rule, message }: BinaryError, { member, library }: FatbinPlace): void {
    this.hasReported = true;
    this.events.onLibrary?.(library, { isComplete: false });
    if (this.incomplete.has(member) && rule === BINARY_RULES.damaged) return;
    this.events.onProblem(error(rule, message), { member });
  }
}

/** A device link for no real GPU leaves an empty fatbin. The objects are then all the code that there is. */
function withLeftOvers(fatbins: readonly StoredFatbin[]): readonly StoredFatbin[] {
  const isLinkEmpty =
    fatbins.some(({ role, images }) => !role && images.length === 0) &&
    !fatbins.some(({ isPart }) => isPart);
  return isLinkEmpty ? fatbins.map(({ isLeftOver: _, ...fatbin }) => fatbin) : fatbins;
}

async function bareCubin(source: ByteSource, place: FatbinPlace): Promise<StoredFatbin> {
  const cubin = await readCubin(await source.readAll("the cubin"));
  const label = { kind: "cubin", arch: cubin.arch, isa: null, bytes: source.size } as const;
  const images = [{ ...label, state: "listed", load: async () => cubin } as const];
  return { origin: "container", ...place, bare: true, images };
}
