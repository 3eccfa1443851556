import type { Machine } from "../model/package.js";

/** By ELF's `e_machine`, and by COFF's `Machine`. */
export const MACHINES: Readonly<Record<number, Machine>> = {
  62: "x86_64",
  183: "aarch64",
  21: "ppc64",
  0x8664: "x86_64",
  0xaa64: "aarch64",
};
