// Sources: NVIDIA's "CUDA GPU Compute Capability" list (developer.nvidia.com/cuda-gpus) and its
// legacy list (developer.nvidia.com/cuda-legacy-gpus). A product that is not on them takes the
// capability of its chip, from the driver's table of supported GPUs or the PCI ID database.

/** The main models of each compute capability times ten. */
// prettier-ignore
export const PRODUCTS: ReadonlyMap<number, readonly string[]> = new Map([
  [10, ["8800 GTX"]],
  [11, ["9800 GT"]],
  [12, ["GT 240"]],
  [13, ["C1060", "GTX 280"]],
  [20, ["C2050", "GTX 480"]],
  [21, ["GTX 460"]],
  [30, [
    "K10", "GRID K1", "GRID K2", "GRID K520", "GT 740", "GTX 650", "GTX 660", "GTX 670", "GTX 680",
    "GTX 690", "GTX 760", "GTX 770", "Quadro K420", "Quadro K600", "Quadro K2000", "Quadro K4000",
    "Quadro K4200", "Quadro K5000",
  ]],
  [32, ["Jetson TK1"]],
  [35, ["K20", "K40", "GT 720", "GTX 780", "GTX TITAN", "Quadro K5200", "Quadro K6000"]],
  [37, ["K80"]],
  [50, [
    "M10", "GTX 745", "GTX 750", "MX110", "MX130", "Quadro K620", "Quadro K1200", "Quadro K2200",
    "Quadro M1200",
  ]],
  [52, [
    "M4", "M6", "M40", "M60", "GTX 950", "GTX 960", "GTX 970", "GTX 980", "GTX TITAN X",
    "Quadro M2000", "Quadro M4000", "Quadro M5000", "Quadro M6000",
  ]],
  [53, ["Jetson Nano", "Jetson TX1"]],
  [60, ["P100", "Quadro GP100"]],
  [61, [
    "P4", "P6", "P40", "GT 1030", "GTX 1050", "GTX 1060", "GTX 1070", "GTX 1080",
    "TITAN X (Pascal)", "TITAN Xp", "MX150", "MX250", "MX350", "Quadro P400", "Quadro P600",
    "Quadro P620", "Quadro P1000", "Quadro P2000", "Quadro P2200", "Quadro P4000", "Quadro P5000",
    "Quadro P6000",
  ]],
  [62, ["Jetson TX2"]],
  [70, ["V100", "TITAN V", "Quadro GV100"]],
  [72, ["Jetson AGX Xavier", "Jetson Xavier NX"]],
  [75, [
    "T4", "T4G", "GTX 1630", "GTX 1650", "GTX 1660", "RTX 2060", "RTX 2070", "RTX 2080",
    "TITAN RTX", "MX450", "MX550", "T400", "T600", "Quadro T1000", "Quadro T2000",
    "Quadro RTX 3000", "Quadro RTX 4000", "Quadro RTX 5000", "Quadro RTX 6000", "Quadro RTX 8000",
  ]],
  [80, ["A30", "A100", "A800"]],
  [86, [
    "A2", "A10", "A10G", "A16", "A40", "RTX 2050", "RTX 3050", "RTX 3060", "RTX 3070", "RTX 3080",
    "RTX 3090", "MX570", "RTX A400", "RTX A1000", "RTX A2000", "RTX A4000", "RTX A4500",
    "RTX A5000", "RTX A5500", "RTX A6000",
  ]],
  [87, ["Jetson AGX Orin", "Jetson Orin NX", "Jetson Orin Nano"]],
  [89, [
    "L2", "L4", "L20", "L40", "L40S", "RTX 3050 A", "RTX 4050", "RTX 4060", "RTX 4070", "RTX 4080",
    "RTX 4090", "RTX 2000 Ada", "RTX 4000 Ada", "RTX 4500 Ada", "RTX 5000 Ada", "RTX 5880 Ada",
    "RTX 6000 Ada",
  ]],
  [90, ["H20", "H100", "H200", "H800", "GH200"]],
  [100, ["B100", "B200", "GB200"]],
  [103, ["B300", "GB300"]],
  [110, ["Jetson Thor", "Jetson T4000", "Jetson T5000"]],
  [120, [
    "RTX 5050", "RTX 5060", "RTX 5070", "RTX 5080", "RTX 5090", "RTX 6000D", "RTX PRO 2000",
    "RTX PRO 4000", "RTX PRO 4500", "RTX PRO 5000", "RTX PRO 6000",
  ]],
  [121, ["GB10", "DGX Spark"]],
]);

/**
 * Names that would crowd a table: Ti and SUPER cards, laptop parts, vGPU boards, other spellings.
 * Each is written out, because a suffix can mean another chip: the GTX 960M is not a GTX 960.
 */
// prettier-ignore
export const VARIANTS: readonly (readonly [sm: number, names: readonly string[]])[] = [
  [30, [
    "K8", "GRID K340", "NVS 510", "GT 645M", "GT 650M", "GT 745M", "GT 750M", "GT 755M", "GTX 645",
    "GTX 650 Ti", "GTX 650 Ti BOOST", "GTX 660 Ti", "GTX 760 Ti", "GTX 660M", "GTX 670MX",
    "GTX 675MX", "GTX 680M", "GTX 680MX", "GTX 760M", "GTX 765M", "GTX 770M", "GTX 775M",
    "GTX 780M", "GTX 870M", "GTX 880M", "Quadro K2000D", "Quadro K500M", "Quadro K1000M",
    "Quadro K1100M", "Quadro K2000M", "Quadro K2100M", "Quadro K3000M", "Quadro K3100M",
    "Quadro K4000M", "Quadro K4100M", "Quadro K5000M", "Quadro K5100M",
  ]],
  [32, ["Tegra K1", "GK20A"]],
  [35, [
    "K20c", "K20m", "K20s", "K20X", "K20Xm", "K40c", "K40d", "K40m", "K40s", "K40st", "K40t",
    "GT 635", "GeForce 920M", "GTX 780 Ti", "GTX TITAN Black", "GTX TITAN Z", "Quadro K510M",
    "Quadro K610M",
  ]],
  [50, [
    "GRID M40", "NVS 810", "GeForce 830M", "GeForce 840M", "GeForce 845M", "GeForce 920MX",
    "GeForce 930M", "GeForce 930MX", "GeForce 940M", "GeForce 940MX", "GeForce 945M", "GTX 750 Ti",
    "GTX 850M", "GTX 950M", "GTX 960M", "Quadro K620M", "Quadro K2200M", "Quadro M500M",
    "Quadro M520", "Quadro M600M", "Quadro M1000M", "Quadro M2000M",
  ]],
  [52, ["GTX 980 Ti", "GTX 965M", "GTX 970M", "GTX 980M", "Quadro M2200", "Quadro M5500"]],
  [53, ["Tegra X1"]],
  [60, ["P100C", "P100X"]],
  [61, [
    "GT 1010", "GTX 1050 Ti", "GTX 1070 Ti", "GTX 1080 Ti", "TITAN Xp Collectors Edition", "MX230",
    "MX330", "P102-100", "P104-100", "P106-090", "P106-100", "Quadro P500", "Quadro P520",
    "Quadro P3000", "Quadro P3200", "Quadro P4200", "Quadro P5200",
  ]],
  [62, ["Tegra X2", "Jetson TX2i", "Jetson TX2 NX"]],
  [70, ["V100S", "V100D", "V100DX", "V100L", "V100X"]],
  [72, ["Jetson Xavier"]],
  [75, [
    "GTX 1650 Ti", "GTX 1650 SUPER", "GTX 1660 Ti", "GTX 1660 SUPER", "RTX 2060 SUPER",
    "RTX 2070 SUPER", "RTX 2080 SUPER", "RTX 2080 Ti", "T500", "T550", "T1200", "Quadro T400",
    "Quadro T600", "GRID RTX6000", "GRID RTX6000P", "GRID RTX8000", "GRID RTX8000P", "CMP 30HX",
    "CMP 40HX", "CMP 50HX",
  ]],
  [80, ["A30X", "A100D", "A100DX", "A100X", "A800D", "AX800", "CMP 170HX", "PG506-232"]],
  [86, [
    "A10M", "RTX 3050 Ti", "RTX 3060 Ti", "RTX 3070 Ti", "RTX 3080 Ti", "RTX 3090 Ti", "MX570 A",
    "RTX A500", "RTX A3000", "RTX A4000H", "CMP 70HX", "CMP 90HX",
  ]],
  [87, ["Jetson Orin", "Jetson Orin AGX", "Jetson Orin Nano Super"]],
  [89, [
    "RTX 4060 Ti", "RTX 4070 SUPER", "RTX 4070 Ti", "RTX 4070 Ti SUPER", "RTX 4080 SUPER",
    "RTX 4090 D", "RTX 500 Ada", "RTX 1000 Ada", "RTX 2000E Ada", "RTX 3000 Ada", "RTX 3500 Ada",
  ]],
  [90, ["H20-3e", "H100L", "H100XM", "H200X"]],
  [110, ["Jetson AGX Thor"]],
  [120, [
    "RTX 5060 Ti", "RTX 5070 Ti", "RTX 5090 D", "RTX 5090 D v2", "RTX PRO 500", "RTX PRO 1000",
    "RTX PRO 3000",
  ]],
];

/**
 * Names that would pass for a short form of one product, but can mean another.
 *
 * The tables above also leave out names that were sold with chips of several capabilities (GT 630,
 * 640, 710 and 730, GTX 860M), and those whose listed capability is not that of their chip
 * (GeForce 910M, Quadro M620, M3000M, M4000M and M5000M).
 */
// prettier-ignore
export const AMBIGUOUS: readonly string[] = [
  // Turing, Ada or Blackwell.
  "RTX 3000", "RTX 4000", "RTX 5000", "RTX 6000",
  // Fermi, or a Quadro RTX.
  "Quadro 4000", "Quadro 5000", "Quadro 6000",
  // Maxwell or Pascal.
  "TITAN X",
];
