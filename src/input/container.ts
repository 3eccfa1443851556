import { BINARY_RULES, BinaryError, orError } from "../binary/binary-error.js";
import { ByteSource } from "../binary/byte-source.js";
import { type Cubin, readCubin } from "../binary/cubin.js";
import { Decompressor } from "../binary/decompress.js";
import type { FatbinEntry } from "../binary/fatbin.js";
import { readHost, type Region } from "../binary/host.js";
import { Expansion } from "../binary/limits.js";
import { deviceCodeIn } from "../binary/search.js";
import { platformOf } from "../binary/web-platform.js";
import type { Image } from "../model/package.js";
import type { SourceModule } from "../syntax/ast.js";
import { readEmbeddedModule } from "../syntax/read-modules.js";
import { error, warning } from "../text/diagnostic.js";
import { groupBy } from "../text/group.js";
import { counted } from "../text/phrase.js";
import { Folder } from "./folder.js";
import type { FatbinPlace, ReadEvents, StoredFatbin, StoredImage } from "./input.js";
import { fatbinsOfModule, fatbinsOfText } from "./text.js";
import { type CodeFile, Unpacker } from "./unpack.js";

/** Each fatbin of a binary or a folder: of cubins, fatbins, host files, and archives of those. */
export function readContainer(
  input: ByteSource | Folder,
  events: ReadEvents,
): AsyncGenerator<StoredFatbin> {
  return new ContainerReader(events).read(input);
}

class ContainerReader {
  private readonly events: ReadEvents;
  private readonly expansion = new Expansion();
  private readonly decompressor = new Decompressor(this.expansion);
  /** The module whose text is in the decompressor's memory. */
  private current: SourceModule | undefined;
  private hasReported = false;
  /** The members whose own data is damaged. What their formats then lack would only say the same. */
  private readonly incomplete = new Set<string | null>();

  constructor(events: ReadEvents) {
    this.events = events;
  }

  async *read(input: ByteSource | Folder): AsyncGenerator<StoredFatbin> {
    let readable = 0;
    const unreadable = new Map<string | null, number>();
    for await (const file of this.filesOf(input)) {
      try {
        for await (const fatbin of this.readFile(file)) {
          const { member, library, images, isLeftOver } = fatbin;
          if (images.some((image) => image.unreadable)) this.events.onUnread?.(library);
          if (images.some(({ open }) => open)) {
            readable++;
            this.noteUnreadableImages(fatbin);
          } else if (images.length > 0 && !isLeftOver) {
            unreadable.set(member, (unreadable.get(member) ?? 0) + 1);
          }
          yield fatbin;
        }
      } catch (failure) {
        if (!(failure instanceof BinaryError)) throw failure;
        this.report(failure, file.place);
        if (file.format === "cubin") this.events.onLost?.(file.place.library, file.source.size);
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
    for (const image of images.filter(({ unreadable }) => unreadable)) {
      const message =
        "the kernels of this image are not listed: it is of an unknown kind, or compressed or hidden in an unknown way.";
      this.events.onProblem(warning(BINARY_RULES.unreadable, message), { member, image });
    }
  }

  private async *readFile({ source, format, place }: CodeFile): AsyncGenerator<StoredFatbin> {
    if (format === "ptx") return yield* fatbinsOfText(source, place);
    if (format === "cubin") return yield await bareCubin(source, place);
    if (format === "fatbin") return yield* this.readRegion({ source, holds: "fatbins" }, place);
    if (format === "cached ptx") {
      const module = readEmbeddedModule(await source.readAll("the module"));
      return yield* fatbinsOfModule(module, place, { open: async () => module });
    }
    const { host, regions, error: failure } = await readHost(source, format);
    if (this.events.loadableOnly && host.kind === "object") return;
    if (failure) this.report(failure, place);
    const hasLinkedCode = regions.some(({ holds }) => holds === "fatbins");
    const ofObjects = {
      role: host.kind === "program" && !host.lacksDeviceLink ? "relinked" : "unlinked",
      isLeftOver: hasLinkedCode && !host.lacksDeviceLink,
    } as const;
    for (const region of regions) {
      const own = { fatbins: {}, data: { role: "data" } as const, "unlinked fatbins": ofObjects };
      yield* this.readRegion(region, { ...place, host, ...own[region.holds] });
    }
  }

  private async *readRegion(region: Region, place: FatbinPlace): AsyncGenerator<StoredFatbin> {
    for await (const found of deviceCodeIn(region, this.expansion)) {
      if (found instanceof BinaryError) this.report(found, place);
      else if (found.kind === "lost") this.events.onLost?.(place.library, found.bytes);
      else if (found.kind === "cubin") {
        const fatbin = await orError(() => bareCubin(found.source, place));
        if (fatbin instanceof BinaryError) this.report(fatbin, place);
        else yield fatbin;
      } else {
        const imageOf = (entry: FatbinEntry): StoredImage => this.imageOf(entry, place);
        const byObject = groupBy(found.entries, ({ object }) => object);
        const own = byObject.get(undefined) ?? [];
        byObject.delete(undefined);
        yield { origin: "container", ...place, images: own.map(imageOf) };
        // These are not alternatives but parts, so each is held as the object that it came from.
        for (const input of byObject.values()) {
          yield {
            origin: "container",
            ...place,
            role: "relinked",
            isPart: true,
            images: input.map(imageOf),
          };
        }
      }
    }
  }

  private imageOf(entry: FatbinEntry, place: FatbinPlace): StoredImage {
    const { kind, arch, version, encoding, payload, size, length } = entry;
    const label: Image = {
      kind,
      arch,
      isa: kind === "ptx" ? version : null,
      bytes: payload.size,
      entryBytes: length,
      ...((encoding === "lz4" || encoding === "zstd") && {
        compressed: { with: encoding, from: size },
      }),
    };
    if (kind === "lto") return label;
    if (encoding === "unknown" || kind === "unknown") return { ...label, unreadable: true };
    return {
      ...label,
      open: async () => {
        const opened = await orError(() => this.openEntry(entry));
        if (!(opened instanceof BinaryError)) return opened;
        this.report(opened, place, label);
        return undefined;
      },
    };
  }

  private async openEntry(entry: FatbinEntry): Promise<SourceModule | Cubin> {
    this.current?.text.release();
    this.current = undefined;
    const bytes = await this.decompressor.payloadOf(entry);
    if (entry.kind === "cubin") return readCubin(bytes);
    return (this.current = { ...readEmbeddedModule(bytes), ptxasOptions: entry.options });
  }

  private report(
    { rule, message }: BinaryError,
    { member, library }: FatbinPlace,
    image?: Image,
  ): void {
    this.hasReported = true;
    this.events.onUnread?.(library);
    if (this.incomplete.has(member) && rule === BINARY_RULES.damaged) return;
    this.events.onProblem(error(rule, message), { member, ...(image && { image }) });
  }
}

async function bareCubin(source: ByteSource, place: FatbinPlace): Promise<StoredFatbin> {
  const cubin = await readCubin(await source.readAll("the cubin"));
  const image = { kind: "cubin", arch: cubin.arch, isa: null, bytes: source.size } as const;
  return {
    origin: "container",
    ...place,
    bare: true,
    images: [{ ...image, open: async () => cubin }],
  };
}
