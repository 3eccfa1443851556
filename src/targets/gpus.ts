/** What one SM holds. */
export interface SmLimits {
  readonly threads: number;
  readonly blocks: number;
  /** Absent where NVIDIA has not published it. `perBlock` needs an opt-in above 48 KiB. */
  readonly sharedKiB?: { readonly perSm: number; readonly perBlock: number };
  readonly registersPerBlock: number;
}

export interface Gpu {
  /** The compute capability times ten. */
  readonly sm: number;
  readonly generation: string;
  /** Well-known products, the best known first. */
  readonly names: readonly string[];
  /** Absent for GPUs before Maxwell. */
  readonly limits?: SmLimits;
  /** A Tegra (Jetson), which has its own rules for cubins. */
  readonly tegra?: true;
  /** The product that the user named, so that an answer can use the same name. */
  readonly given?: string;
  /** The driver, if the GPU was named by a line of `nvidia-smi` that has it. */
  readonly driver?: string;
}

/** The same on every GPU that has `limits`. Source: `cuda::arch_traits` in CCCL. */
export const WARP_SIZE = 32;
export const MAX_THREADS_PER_BLOCK = 1024;
export const MAX_BLOCK = { x: 1024, y: 1024, z: 64 } as const;
export const MAX_GRID = { x: 2 ** 31 - 1, y: 65_535, z: 65_535 } as const;
export const MAX_REGISTERS_PER_THREAD = 255;
export const REGISTERS_PER_SM = 65_536;
/** Local memory, which holds the stack. Source: the CUDA programming guide. */
export const MAX_STACK_BYTES = 512 * 1024;
export const SHARED_BYTES_WITHOUT_OPT_IN = 48 * 1024;

/** Source: NVIDIA's Hopper and Blackwell tuning guides. */
export const CLUSTERS = { firstSm: 90, portableBlocks: 8, maxBlocks: 16 } as const;

function sm(
  threads: number,
  blocks: number,
  perSm: number,
  perBlock: number,
  registersPerBlock = REGISTERS_PER_SM,
): SmLimits {
  return { threads, blocks, sharedKiB: { perSm, perBlock }, registersPerBlock };
}

// Sources: ptxas for threads and blocks; CCCL and the CUDA programming guide for the rest.
// prettier-ignore
export const GPUS: readonly Gpu[] = [
  { sm: 10, generation: "Tesla", names: ["8800 GTX"] },
  { sm: 11, generation: "Tesla", names: ["9800 GT"] },
  { sm: 12, generation: "Tesla", names: ["GT 240"] },
  { sm: 13, generation: "Tesla", names: ["C1060", "GTX 280"] },
  { sm: 20, generation: "Fermi", names: ["C2050", "GTX 480"] },
  { sm: 21, generation: "Fermi", names: ["GTX 460"] },
  { sm: 30, generation: "Kepler", names: ["K10", "GTX 680"] },
  { sm: 32, generation: "Kepler", names: ["Jetson TK1"], tegra: true },
  { sm: 35, generation: "Kepler", names: ["K40", "K20"] },
  { sm: 37, generation: "Kepler", names: ["K80"] },
  { sm: 50, generation: "Maxwell", names: ["GTX 750", "M10"], limits: sm(2048, 32, 64, 48) },
  { sm: 52, generation: "Maxwell", names: ["M60", "GTX 980", "M40"], limits: sm(2048, 32, 96, 48) },
  { sm: 53, generation: "Maxwell", names: ["Jetson Nano", "Jetson TX1"], limits: sm(2048, 32, 64, 48, 32_768), tegra: true },
  { sm: 60, generation: "Pascal", names: ["P100"], limits: sm(2048, 32, 64, 48) },
  { sm: 61, generation: "Pascal", names: ["P40", "GTX 1080", "P4", "GTX 1080 Ti", "GTX 1060"], limits: sm(2048, 32, 96, 48) },
  { sm: 62, generation: "Pascal", names: ["Jetson TX2"], limits: sm(2048, 32, 64, 48, 32_768), tegra: true },
  { sm: 70, generation: "Volta", names: ["V100", "Titan V"], limits: sm(2048, 32, 96, 96) },
  { sm: 72, generation: "Volta", names: ["Jetson Xavier"], limits: sm(2048, 32, 96, 96), tegra: true },
  { sm: 75, generation: "Turing", names: ["T4", "RTX 2080", "RTX 2080 Ti", "RTX 2060", "GTX 1660"], limits: sm(1024, 16, 64, 64) },
  { sm: 80, generation: "Ampere", names: ["A100", "A30", "A800"], limits: sm(2048, 32, 164, 163) },
  { sm: 86, generation: "Ampere", names: ["A10", "RTX 3090", "A10G", "A40", "RTX A6000", "RTX 3080", "RTX 3070", "RTX 3060"], limits: sm(1536, 16, 100, 99) },
  { sm: 87, generation: "Ampere", names: ["Jetson Orin"], limits: sm(1536, 16, 164, 163), tegra: true },
  { sm: 88, generation: "Ampere", names: [], limits: sm(1536, 16, 100, 99) },
  { sm: 89, generation: "Ada", names: ["L4", "RTX 4090", "L40", "L40S", "RTX 4080", "RTX 4070", "RTX 4060"], limits: sm(1536, 24, 100, 99) },
  { sm: 90, generation: "Hopper", names: ["H100", "H200", "GH200", "H800", "H20"], limits: sm(2048, 32, 228, 227) },
  { sm: 100, generation: "Blackwell", names: ["B200", "GB200", "B100"], limits: sm(2048, 32, 228, 227) },
  { sm: 101, generation: "Blackwell", names: [], limits: sm(1536, 24, 228, 227), tegra: true },
  { sm: 103, generation: "Blackwell", names: ["B300", "GB300"], limits: sm(2048, 32, 228, 227) },
  { sm: 107, generation: "Rubin", names: [], limits: { threads: 1024, blocks: 16, registersPerBlock: REGISTERS_PER_SM } },
  { sm: 110, generation: "Blackwell", names: ["Jetson Thor"], limits: sm(1536, 24, 228, 227), tegra: true },
  { sm: 120, generation: "Blackwell", names: ["RTX 5090", "RTX 5080", "RTX 5070", "RTX PRO 6000"], limits: sm(1536, 24, 100, 99) },
  { sm: 121, generation: "Blackwell", names: ["GB10", "DGX Spark"], limits: sm(1536, 24, 100, 99) },
];

const BY_SM = new Map(GPUS.map((gpu) => [gpu.sm, gpu]));

export function gpuAt(number: number): Gpu | undefined {
  return BY_SM.get(number);
}

export function capabilityOf(number: number): string {
  return (number / 10).toFixed(1);
}

/** "9.0 (H100)" */
export function describeGpu({ sm, names, given = names[0] }: Gpu): string {
  return given ? `${capabilityOf(sm)} (${given})` : capabilityOf(sm);
}

/** Thor has no opt-in to a larger cluster. Source: JAX, pull 33720. */
export function largestCluster({ tegra }: Gpu): number {
  return tegra ? CLUSTERS.portableBlocks : CLUSTERS.maxBlocks;
}

/** Whether it is sold only with an Arm processor: Jetsons, and the products with a Grace. */
export function needsArmHost({ tegra, sm, given = "" }: Gpu): boolean {
  return !!tegra || sm === 121 || /\bG[HB][23]00\b/i.test(given);
}
