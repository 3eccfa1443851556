import { CubinFile } from "./cubin-file.js";
import { forEachRecord } from "./nv-info.js";

interface Identity {
  readonly sm: number;
  readonly archSpecific: boolean;
  /** 129 is CUDA 12.9. */
  readonly cuda: number;
}

export function identityOf(cubin: CubinFile): Identity {
  return cubin.elf.header.u8(8) === 7 ? identityOfAbi7(cubin) : identityOfAbi8(cubin);
}

/** Written by CUDA 11, and by CUDA 12 below sm_100. */
function identityOfAbi7(cubin: CubinFile): Identity {
  const flags = cubin.elf.header.u32(48);
  const sm = flags & 0xff;
  // Before sm_90 there is no `a`, and the bit means something else.
  return { sm, archSpecific: sm >= 90 && (flags & 0x800) !== 0, cuda: cubin.elf.header.u32(20) };
}

function identityOfAbi8(cubin: CubinFile): Identity {
  const flags = cubin.elf.header.u32(48);
  const sm = (flags >> 8) & 0xff;
  const cuinfo = cubin.named(".note.nv.cuinfo");
  // CUDA 12 has no such note, and marks an `a` in the flags.
  if (!cuinfo) {
    return {
      sm,
      archSpecific: (flags & 8) !== 0,
      cuda: cubin.named(".note.nv.tkinfo")?.u32(24) ?? 0,
    };
  }
  let archSpecific = false;
  const compat = cubin.named(".nv.compat");
  if (compat) {
    forEachRecord(compat, (code, at) => (archSpecific ||= code === 9 && compat.u8(at) === 1));
  }
  return { sm, archSpecific, cuda: cuinfo.u16(28) };
}
