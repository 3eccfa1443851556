import { arMembers, type Member } from "../binary/ar.js";
import { BINARY_RULES, BinaryError, orError } from "../binary/binary-error.js";
import type { ByteSource } from "../binary/byte-source.js";
import { readCubin, type Cubin } from "../binary/cubin.js";
import { Decompressor } from "../binary/decompress.js";
import { fatbinsIn, type FatbinEntry } from "../binary/fatbin.js";
import { regionsOf, type Region } from "../binary/host.js";
import { Expansion, MAX_NESTING, overLimit } from "../binary/limits.js";
import type { Place } from "../model/package.js";
import type { SourceModule } from "../syntax/ast.js";
import { readEmbeddedModule } from "../syntax/read-modules.js";
import { error, warning } from "../text/diagnostic.js";
import { asUtf8 } from "../text/latin1.js";
import { counted } from "../text/phrase.js";
import { formatOf, SIGNATURE_LENGTH, type Format } from "../text/sniff.js";
import type { ReadAheadSource, ReadEvents, StoredFatbin, StoredImage } from "./input.js";
import { fatbinsOfText } from "./text.js";

/** Nine tenths of a wheel's members, which are not worth inflating to see that they are text. */
const SOURCE_FILE =
  /\.(?:py[icx]?|pxd|[ch](?:pp|xx|c|h)?|cuh?|inl|txt|md|rst|json|ya?ml|cmake|jinja|html|css|js)$/;

/** If one of these has no known format, its checksum tells a linker script from damage. */
const LIBRARY_FILE = /\.(?:so(?:\.[\d.]+)?|dll|pyd|exe|a|lib|o|obj|whl|zip)$/;

/** Each fatbin of a binary: a cubin, a fatbin, a host file, or an archive of those. */
export function readContainer(
  source: ReadAheadSource,
  events: ReadEvents,
): AsyncGenerator<StoredFatbin> {
  return new ContainerReader(source, events).read();
}

class ContainerReader {
  private readonly source: ByteSource;
  private readonly ahead: ReadAheadSource["ahead"];
  private readonly events: ReadEvents;
  private readonly expansion: Expansion;
  private readonly decompressor: Decompressor;
  /** The module whose text is in the decompressor's memory. */
  private current: SourceModule | undefined;
  private lastError: BinaryError | undefined;

  constructor(source: ReadAheadSource, events: ReadEvents) {
    const { onProgress } = events;
    this.source = onProgress ? source.watched((done) => onProgress(done, source.size)) : source;
    this.ahead = source.ahead;
    this.events = events;
    this.expansion = new Expansion(source.size);
    this.decompressor = new Decompressor(this.expansion);
  }

  async *read(): AsyncGenerator<StoredFatbin> {
    let readable = 0;
    const unreadable = new Map<string | null, number>();
    for await (const fatbin of this.readFile({ name: "", source: this.source }, null, 0)) {
      if (fatbin.images.some(({ open }) => open)) {
        readable++;
        this.noteUnreadableImages(fatbin);
      } else unreadable.set(fatbin.member, (unreadable.get(fatbin.member) ?? 0) + 1);
      yield fatbin;
    }
    for (const [member, count] of unreadable) {
      const message = `the kernels of ${counted(count, "fatbin")} are not listed: there is only LTO IR, or another form that only NVIDIA's tools read.${readable > 0 ? "" : " Give a linked build instead."}`;
      this.events.onProblem((readable > 0 ? warning : error)(BINARY_RULES.unreadable, message), {
        member,
      });
    }
    if (readable + unreadable.size > 0 || this.lastError) return;
    const message =
      "this file has no device code: no fatbin, cubin or PTX was found in it. Check that it is a CUDA build.";
    this.events.onProblem(error(BINARY_RULES.noDeviceCode, message), { member: null });
  }

  /** The driver may load such an image in the place of those beside it. It never loads LTO IR. */
  private noteUnreadableImages({ member, images }: StoredFatbin): void {
    for (const image of images.filter(({ kind, open }) => !open && kind !== "lto")) {
      const message =
        "the kernels of this image are not listed: it is of an unknown kind, or compressed or hidden in an unknown way.";
      this.events.onProblem(warning(BINARY_RULES.unreadable, message), { member, image });
    }
  }

  private async *readFile(
    { name, source, verify }: Member,
    member: string | null,
    depth: number,
  ): AsyncGenerator<StoredFatbin> {
    try {
      const format = formatOf(await source.upTo(0, SIGNATURE_LENGTH).readAll());
      if (format) yield* this.readFormat(source, format, member, depth);
      else if (name.endsWith(".ptx")) yield* fatbinsOfText(source, member);
      else if (/\.(?:cubin|fatbin)$/.test(name)) {
        throw new BinaryError(
          BINARY_RULES.unreadable,
          "this member does not have the format that its name gives. It may be damaged.",
        );
      } else if (!LIBRARY_FILE.test(name)) return;
      await verify?.();
    } catch (failure) {
      if (!(failure instanceof BinaryError)) throw failure;
      this.report(failure, { member });
    }
  }

  private async *readFormat(
    source: ByteSource,
    format: Format,
    member: string | null,
    depth: number,
  ): AsyncGenerator<StoredFatbin> {
    if (format === "ar" || format === "zip") {
      if (depth === MAX_NESTING) throw overLimit(`this archive is inside ${MAX_NESTING} others`);
      for await (const inner of await this.membersOf(source, format)) {
        this.expansion.addPart();
        const path = member === null ? inner.name : `${member}/${inner.name}`;
        yield* this.readFile(inner, asUtf8(path), depth + 1);
      }
    } else if (format === "cubin") {
      const cubin = await readCubin(await source.readAll("the cubin"));
      const open = async (): Promise<Cubin> => cubin;
      yield {
        origin: "container",
        member,
        images: [{ kind: "cubin", arch: cubin.arch, isa: null, bytes: source.size, open }],
      };
    } else {
      const regions =
        format === "fatbin" ? [{ source, onlyFatbins: true }] : regionsOf(source, format);
      for await (const region of regions) {
        if (region instanceof BinaryError) this.report(region, { member });
        else yield* this.readRegion(region, member);
      }
    }
  }

  private async membersOf(
    source: ByteSource,
    format: "ar" | "zip",
  ): Promise<AsyncIterable<Member>> {
    if (format === "ar") return arMembers(source);
    const { zipMembers } = await import("../binary/zip.js");
    return zipMembers(source, this.expansion, (name) => !SOURCE_FILE.test(name));
  }

  private async *readRegion(region: Region, member: string | null): AsyncGenerator<StoredFatbin> {
    for await (const entries of fatbinsIn(region, this.expansion)) {
      if (entries instanceof BinaryError) this.report(entries, { member });
      else {
        yield {
          origin: "container",
          member,
          images: entries.map((entry) => this.imageOf(entry, member)),
          inData: !region.onlyFatbins,
        };
      }
    }
  }

  private imageOf(entry: FatbinEntry, member: string | null): StoredImage {
    const { kind, arch, version, encoding, payload } = entry;
    const label = { kind, arch, isa: kind === "ptx" ? version : null, bytes: payload.size };
    if (encoding === "unknown" || (kind !== "ptx" && kind !== "cubin")) return label;
    return {
      ...label,
      open: async () => {
        const opened = await orError(() => this.openEntry(entry));
        if (!(opened instanceof BinaryError)) return opened;
        this.report(opened, { member, image: label });
        return undefined;
      },
    };
  }

  private async openEntry(entry: FatbinEntry): Promise<SourceModule | Cubin> {
    this.current?.text.release();
    this.current = undefined;
    const ready = await this.alreadyRead(entry);
    if (ready) return ready;
    const bytes = await this.decompressor.payloadOf(entry);
    if (entry.kind === "cubin") return readCubin(bytes);
    return (this.current = { ...readEmbeddedModule(bytes), ptxasOptions: entry.options });
  }

  private async alreadyRead(entry: FatbinEntry): Promise<Cubin | undefined> {
    const offset = this.source.offsetOf(entry.payload);
    const cubin = offset === undefined ? undefined : await this.ahead?.take(entry, offset);
    // The limit is the same whichever thread did the work.
    if (cubin) this.expansion.add("the image", entry.size);
    return cubin;
  }

  private report(failure: BinaryError, place: Place): void {
    // A member that cannot be inflated to its end fails in the same way each time it is read.
    if (failure === this.lastError) return;
    const { rule, message } = (this.lastError = failure);
    this.events.onProblem(error(rule, message), place);
  }
}
