import type { DIRECTIVES } from "../../grammar/keywords.js";
import { FeatureSet } from "./feature-set.js";

/** The oldest `.version` and `.target` that have a feature. */
export interface Gate {
  readonly isa: string;
  /** Absent when every target has it. */
  readonly sm?: number;
}

const { FEATURE_SET_COMPUTE_20: FERMI, FEATURE_SET_COMPUTE_30: KEPLER } = FeatureSet;

/** Where a directive may appear. A bare kind is a definition. */
type Place = "entry" | "func" | "entry prototype" | "func prototype";

const KERNEL: readonly Place[] = ["entry"];
const ANY_FUNC: readonly Place[] = ["func", "func prototype"];
const ANY_DEFINITION: readonly Place[] = ["entry", "func"];

// Source: PTX ISA, "Directives", checked against ptxas, which takes `.language` one release early.
export const DIRECTIVE_GATES: Readonly<
  Record<keyof typeof DIRECTIVES, Gate & { readonly on: readonly Place[] }>
> = {
  MaxNTid: { on: KERNEL, isa: "1.3" },
  ReqNTid: { on: KERNEL, isa: "2.1" },
  MinNCtaPerSm: { on: KERNEL, isa: "2.0" },
  MaxNCtaPerSm: { on: KERNEL, isa: "1.3" },
  MaxNReg: { on: KERNEL, isa: "1.3" },
  LocalMaxNReg: { on: ANY_DEFINITION, isa: "8.8" },
  ReqNctaPerCluster: { on: KERNEL, isa: "7.8", sm: 90 },
  MaxClusterRank: { on: KERNEL, isa: "7.8", sm: 90 },
  ExplicitCluster: { on: KERNEL, isa: "7.8", sm: 90 },
  BlocksAreClusters: { on: KERNEL, isa: "9.0", sm: 90 },
  MinPerCtaMemory: { on: KERNEL, isa: "9.4", sm: 80 },
  NoReturn: { on: ANY_FUNC, isa: "6.4", sm: KEPLER },
  AbiPreserve: { on: ANY_FUNC, isa: "9.0", sm: 80 },
  AbiPreserveControl: { on: ANY_FUNC, isa: "9.0", sm: 80 },
  Pragma: { on: KERNEL, isa: "2.0" },
  Language: { on: ANY_DEFINITION, isa: "9.2" },
};

/** The other features with a minimum, by what a message calls it. The source is the same. */
export const FEATURE_GATES = {
  ".address_size": { isa: "2.3" },
  ".alias": { isa: "6.3", sm: KEPLER },
  ".b128": { isa: "8.3", sm: 70 },
  ".callprototype": { isa: "2.1", sm: FERMI },
  ".calltargets": { isa: "2.1", sm: FERMI },
  ".common": { isa: "5.0" },
  ".f16x2": { isa: "4.2", sm: 53 },
  ".hidden": { isa: "8.8" },
  ".managed": { isa: "4.0", sm: KEPLER },
  ".nv_intermediate_source_section": { isa: "9.4" },
  ".ptr": { isa: "2.2" },
  ".target debug": { isa: "3.0" },
  ".target texmode_independent": { isa: "1.5" },
  ".unified": { isa: "8.0", sm: 90 },
  ".weak": { isa: "3.1" },
  "`generic()`": { isa: "3.1" },
  "a mask in an initialiser": { isa: "7.1" },
  "a kernel's address in an initialiser": { isa: "3.1", sm: 35 },
  "an opaque variable": { isa: "1.5" },
  "a kernel parameter list": { isa: "1.4" },
  "a kernel prototype": { isa: "3.0" },
  "a `.param` on a `.func`": { isa: "2.0", sm: FERMI },
  "an opaque parameter": { isa: "1.5" },
  "a pointer to an opaque type": { isa: "4.3" },
  "an unsized array": { isa: "6.0", sm: KEPLER },
  "a parameter list over 256 bytes": { isa: "1.5" },
  "a parameter list over 4352 bytes": { isa: "8.1", sm: 70 },
} as const satisfies Record<string, Gate>;

/**
 * The steps of the limit on a kernel's parameters. The familiar 4096 is not one that ptxas
 * enforces.
 */
export const PARAM_BYTES = { oldest: 256, small: 4352, max: 32_764 } as const;
