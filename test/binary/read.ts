import { query } from "../../src/index.js";
import { ptxEntry } from "../support/entries.js";
import { Packer } from "../support/packer.js";

export const pack = new Packer();

export const fatbinOf = (...kernels) => pack.fatbin(kernels.map((name) => ptxEntry(name)));

export const objectOf = (kernel, options) =>
  pack.elf([{ name: ".nv_fatbin", bytes: fatbinOf(kernel) }], options);

/** The kernels and the diagnostics of a file, each as one line with its member. */
export async function read(input) {
  const { kernels, diagnostics } = await query.bounds(input);
  const inside = (member) => (member ? `${member}: ` : "");
  return {
    kernels: kernels.map(({ member, name }) => inside(member) + name),
    problems: diagnostics.map(
      ({ member, severity, rule, message }) => `${inside(member)}${severity} ${rule}: ${message}`,
    ),
  };
}

/** A copy with a little-endian field changed. */
export function patched(bytes, at, width, value) {
  const copy = Buffer.from(bytes);
  copy.writeUIntLE(value, at, width);
  return copy;
}
