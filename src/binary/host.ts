import type { Host, Machine } from "../model/package.js";
import { largest } from "../text/group.js";
import { BinaryError, orError, pastTheEnd } from "./binary-error.js";
import { ByteSource } from "./byte-source.js";
import { readCoff } from "./coff.js";
import { ET_REL, importsSymbol, readElf, SHF, SHT } from "./elf.js";

/** A part of a host file in which there may be device code. */
export interface Region {
  readonly source: ByteSource;
  readonly holds: "fatbins" | "unlinked fatbins" | "data";
}

export interface HostFile {
  readonly host: Host;
  readonly lacksDeviceLink?: boolean | undefined;
  /** In the order of the file. */
  readonly regions: readonly Region[];
  readonly error: BinaryError | undefined;
}

interface Section {
  readonly offset: number;
  readonly size: number;
  readonly holds: Region["holds"] | "nothing";
}

interface Layout extends Pick<HostFile, "host" | "lacksDeviceLink"> {
  readonly sections: readonly Section[];
}

/** By ELF's `e_machine`, and by COFF's `Machine`. */
export const MACHINES: Readonly<Record<number, Machine>> = {
  62: "x86_64",
  183: "aarch64",
  21: "ppc64",
  0x8664: "x86_64",
  0xaa64: "aarch64",
};

/**
 * A library, an object or a program. Libraries also keep device code outside the section that nvcc
 * gives them, so all data counts.
 */
export async function readHost(
  source: ByteSource,
  format: "elf" | "pe" | "coff",
): Promise<HostFile> {
  const layout = await orError(() =>
    format === "elf" ? elfLayout(source) : coffLayout(source, format),
  );
  const whole = [{ source, holds: "data" }] as const;
  if (layout instanceof BinaryError) {
    return { host: { kind: "program" }, regions: whole, error: layout };
  }
  const { sections, ...facts } = layout;
  if (sections.length === 0) return { ...facts, regions: whole, error: undefined };
  const end = largest(sections.map(({ offset, size }) => offset + size));
  let done = 0;
  const regions = sections
    .toSorted((a, b) => a.offset - b.offset)
    .flatMap(({ offset, size, holds }) => {
      if (holds === "nothing") return [];
      const start = Math.max(offset, done);
      done = Math.max(offset + size, done);
      return { source: source.upTo(start, done - start), holds };
    });
  return {
    ...facts,
    regions,
    error: end > source.size ? pastTheEnd("a section", end, source.size) : undefined,
  };
}

async function elfLayout(source: ByteSource): Promise<Layout> {
  const elf = await readElf(source);
  const { header, names } = elf;
  const sections = elf.sections
    .filter(({ type, size }) => type === SHT.progbits && size > 0)
    .map(({ nameAt, flags, offset, size }): Section => {
      const isData = (flags & (SHF.alloc | SHF.execinstr)) === SHF.alloc;
      const named = names.hasText(nameAt, ".nv_fatbin\0")
        ? "fatbins"
        : names.hasText(nameAt, "__nv_relfatbin\0") && "unlinked fatbins";
      return { offset, size, holds: named || (isData ? "data" : "nothing") };
    });
  const kind = header.u16(16) === ET_REL ? "object" : "program";
  // Each object of `-rdc` calls a function of this name, which the device link defines.
  const lacksDeviceLink =
    sections.some(({ holds }) => holds === "unlinked fatbins") &&
    (await importsSymbol(source, elf, "__cudaRegisterLinkedBinary_"));
  return { host: { kind, machine: MACHINES[header.u16(18)] }, lacksDeviceLink, sections };
}

const COFF_NAMES: Readonly<Record<string, Section["holds"]>> = {
  ".nv_fatb": "fatbins",
  __nv_rel: "unlinked fatbins",
};

async function coffLayout(source: ByteSource, format: "pe" | "coff"): Promise<Layout> {
  const { machine, sections } = await readCoff(source);
  return {
    host: { kind: format === "pe" ? "program" : "object", machine: MACHINES[machine] },
    sections: sections
      .filter(({ size }) => size > 0)
      .map(({ name, offset, size, isCode }) => ({
        offset,
        size,
        holds: Object.hasOwn(COFF_NAMES, name) ? COFF_NAMES[name]! : isCode ? "nothing" : "data",
      })),
  };
}
