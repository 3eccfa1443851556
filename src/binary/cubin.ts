import type { KernelDefinition } from "../model/kernel.js";
import type { ImageSizes } from "../model/package.js";
import type { ObjectCode } from "../model/symbol.js";
import { GpuArch } from "../targets/gpu-arch.js";
import { decodeLatin1 } from "../text/latin1.js";
import { formatOf } from "../text/sniff.js";
import { BINARY_RULES, BinaryError, damaged } from "./binary-error.js";
import { ByteSource } from "./byte-source.js";
import { FIRST_WITH_SPILLS, calleeSpills, uncountedFrames, objectCode } from "./cubin-calls.js";
import { CubinFile, STB } from "./cubin-file.js";
import { identityOf } from "./cubin-identity.js";
import { cubinSizes } from "./cubin-sizes.js";
import { ET_REL, readElf } from "./elf.js";
import { Fields } from "./fields.js";
import { readKernelAttributes } from "./nv-info.js";

// NVIDIA does not document this format. The fields are those that ptxas 12.0 to 13.2 writes.

export interface Cubin {
  /** Only a fatbin's entry tells of an `f`. */
  readonly arch: GpuArch;
  /** The toolkit that built it, if it says. */
  readonly cuda: string | null;
  readonly kernels: readonly KernelDefinition[];
  readonly isLinked: boolean;
  /** In a cubin that is not yet linked, the functions and variables that it uses and does not define. */
  readonly undefinedSymbols: readonly string[];
  readonly object: ObjectCode | undefined;
  /** Whether it defines no kernel, function or variable. */
  readonly isEmpty: boolean;
  /** These two read the cubin's bytes again, so they are good only as long as those are. */
  readonly isFromPython: () => boolean;
  readonly sizes: () => ImageSizes;
}

/** An empty kernel sets its stack pointer, and exits. */
const EMPTY_KERNEL_EXIT = 0x10;
const UNKNOWN_STACK = 0xffffffff;
/** From sm_90, a linked cubin counts this in each kernel's shared memory. `ptxas -v` does not. */
const RESERVED_SHARED = { fromSm: 90, bytes: 1024 } as const;

/** ptxas 13.3 may write 2 when it turns the calling convention off. The layout is that of 8. */
const ABI_VERSIONS: readonly number[] = [2, 7, 8];

export async function readCubin(bytes: Uint8Array): Promise<Cubin> {
  if (formatOf(bytes) !== "cubin") throw damaged("the cubin has no valid ELF header");
  const abi = bytes[8];
  if (bytes[4] !== 2 || !ABI_VERSIONS.includes(abi!)) {
    const message = `this cubin is of a kind that is not known here (ELF class ${bytes[4]}, ABI version ${abi}). Update ptx-header.`;
    throw new BinaryError(BINARY_RULES.unreadable, message);
  }
  const cubin = new CubinFile(new Fields(bytes, "the cubin"), await readElf(ByteSource.of(bytes)));
  const { header, sections } = cubin.elf;
  const { sm, archSpecific, cuda } = identityOf(cubin);
  if (sm < 10) throw damaged("the cubin names no architecture");
  // The segment table is last, so without this a cut could pass.
  cubin.file.require(header.u64(32), header.u16(54) * header.u16(56), "the ELF segment table");
  const isLinked = header.u16(16) !== ET_REL;
  const reserved = isLinked && sm >= RESERVED_SHARED.fromSm ? RESERVED_SHARED.bytes : 0;
  const [infos, shareds] = [cubin.byCodeSection(".nv.info."), cubin.byCodeSection(".nv.shared.")];
  const { registers, stacks, frames } = cubin.figuresBySymbol();
  const symbols = [...cubin.symbols()];
  const spillsBelow = calleeSpills(cubin, symbols, infos);
  const uncounted = uncountedFrames(cubin, symbols, stacks);
  const kernels: KernelDefinition[] = [];
  const codeSections: number[] = [];
  const undefinedSymbols: string[] = [];
  let isEmpty = true;
  for (const { index, section, binding, isFunction, isEntry, name } of symbols) {
    // The linker itself defines the weak variables that each object refers to.
    if (section === 0 && !isLinked && (isFunction || binding === STB.global)) {
      undefinedSymbols.push(name());
    }
    isEmpty &&= section === 0;
    if (section === 0 || !isEntry) continue;
    const code = sections[section];
    const info = infos.get(section);
    if (!code || !info) throw damaged("a kernel of the cubin has no code or no attributes");
    if (kernels.length === sections.length) throw damaged("the kernels of the cubin overlap");
    cubin.file.require(code.offset, code.size, "the code of a kernel");
    const shared = shareds.get(section)?.size ?? 0;
    const isRecursive = stacks.get(index) === UNKNOWN_STACK || uncounted.has(section);
    const stack = isRecursive ? UNKNOWN_STACK : (stacks.get(index) ?? UNKNOWN_STACK);
    const attributes = readKernelAttributes(cubin.contentsOf(info));
    const { bounds, params, registerBudget, paramBytes, barriers, takesSharedPointer } = attributes;
    const spills = attributes.spills + spillsBelow(index);
    // With no stack there is nowhere to spill to, whatever the toolkit records.
    const knowsSpills =
      spills > 0 ||
      cuda >= FIRST_WITH_SPILLS ||
      (!isRecursive && frames.get(index) === 0 && (stack === 0 || stack === UNKNOWN_STACK));
    codeSections.push(section);
    kernels.push({
      name: name(),
      line: null,
      bounds,
      params,
      sharedBytes: shared >= reserved ? shared - reserved : shared,
      isLocal: binding === STB.local,
      takesSharedPointer,
      isProbe: params.length === 0 && attributes.exitAt <= EMPTY_KERNEL_EXIT,
      compiled: {
        // Code that was assembled by hand has its count only in the section header.
        registers: registers.get(index) ?? (code.info >>> 24 || null),
        registerBudget,
        paramBytes,
        stackBytes: stack === UNKNOWN_STACK ? null : stack,
        ...(isRecursive && { isRecursive }),
        codeBytes: code.size,
        spills: knowsSpills ? spills : null,
        barriers: barriers || (header.u8(8) === 7 ? (code.flags >> 20) & 0x1f : 0),
      },
    });
  }
  return {
    arch: new GpuArch(sm, archSpecific ? "a" : undefined),
    cuda: cuda >= 10 && cuda < 1000 ? `${Math.floor(cuda / 10)}.${cuda % 10}` : null,
    kernels,
    isLinked,
    undefinedSymbols,
    object: isLinked ? undefined : objectCode(cubin, symbols, infos, cuda),
    isEmpty,
    isFromPython: () =>
      decodeLatin1(cubin.named(".debug_line")?.bytes ?? Uint8Array.of()).includes(".py\0"),
    sizes: () => cubinSizes(cubin.elf, codeSections, kernels),
  };
}
