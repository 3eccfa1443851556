import type { KernelDefinition } from "../model/kernel.js";
import type { ImageSizes, Part } from "../model/package.js";
import { decodeLatin1 } from "../text/latin1.js";
import { takesBytes, type Elf } from "./elf.js";

const SECTION_HEADER_BYTES = 64;
const SHF_INFO_LINK = 0x40;
/** The second form of each kernel's code, which cubins have from sm_100. */
const MERCURY_CODE = ".nv.capmerc.text.";

/** By the start of a section's name, after any `.nv.merc` and `.rela`. The rest is metadata. */
const PARTS: readonly (readonly [RegExp, Part])[] = [
  // Every cubin has `.debug_frame`, whatever its flags were.
  [/^(?:\.nv\.merc)?(?:\.rela?)?\.(?:nv_)?debug_(?!frame)/, "debug"],
  [/^(?:\.nv\.capmerc)?\.text/, "code"],
  [/^(?:\.nv\.merc)?\.nv\.(?:constant|global)/, "data"],
];

/** `codeSections` has the index of each kernel's code. */
export function cubinSizes(
  { sections, names }: Elf,
  codeSections: readonly number[],
  kernels: readonly KernelDefinition[],
): ImageSizes {
  const parts = { code: 0, data: 0, debug: 0, ptx: 0 };
  // A name is in the symbol table too.
  const kernelBytes = kernels.map(({ name }) => name.length);
  const owners = new Map(codeSections.map((section, kernel) => [section, kernel]));
  // The two forms of a kernel's code give the same symbol in `sh_info`.
  const bySymbol = new Map(
    codeSections.map((section, kernel) => [sections[section]!.info, kernel]),
  );
  for (const [index, { nameAt, info }] of sections.entries()) {
    if (names.hasText(nameAt, MERCURY_CODE) && bySymbol.has(info)) {
      owners.set(index, bySymbol.get(info)!);
    }
  }
  const seen = new Set<number>();
  for (const [index, section] of sections.entries()) {
    const { nameAt, flags, offset, size, info } = section;
    // A section may be another's bytes under a second name.
    const bytes = takesBytes(section) && !seen.has(offset) ? size : 0;
    if (bytes > 0) seen.add(offset);
    const start = decodeLatin1(names.bytes.subarray(nameAt, nameAt + 32));
    const part = PARTS.find(([pattern]) => pattern.test(start))?.[1];
    if (part) parts[part] += bytes;
    const owner = owners.get(index) ?? (flags & SHF_INFO_LINK ? owners.get(info) : undefined);
    if (owner !== undefined) {
      kernelBytes[owner]! += bytes + SECTION_HEADER_BYTES + kernels[owner]!.name.length;
    }
  }
  return { parts, kernelBytes };
}
