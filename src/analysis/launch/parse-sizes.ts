import type { Shape } from "../../model/kernel.js";
import { UsageError } from "../../text/usage-error.js";

// The figures of a launch as a person types them, in a flag or in a form. Each parser throws a
// UsageError that says what to type.

/** `K` and `KiB` both mean 1024, as they do in CUDA's documents. */
export function parseByteSize(text: string): number {
  const [, digits, unit] = /^(\d{1,12}(?:\.\d+)?) ?(?:([KM])(?:i?B)?|B)?$/i.exec(text) ?? [];
  const bytes = Number(digits) * (unit ? 1024 ** (unit.toUpperCase() === "K" ? 1 : 2) : 1);
  if (!Number.isInteger(bytes)) {
    throw new UsageError("Give a number of bytes, such as 4096, 32K or 32KiB.");
  }
  return bytes;
}

export function parseCount(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new UsageError("Give a whole number, such as 32.");
  return Number(text);
}

export function parseShape(text: string): Shape {
  if (/^\d{1,3}(?:,\d{3})+$/.test(text) && text.includes(",0")) {
    throw new UsageError(
      `A comma separates the dimensions here, and not thousands. Write ${text.replaceAll(",", "")} for one number, or ${text.replace(/,0*(?=\d)/g, "x")} for a shape.`,
    );
  }
  const extents = text
    .split(/[,x]/i)
    .map((part) => (/^\s*\d{1,15}\s*$/.test(part) ? Number(part) : 0));
  if (extents.length > 3 || extents.includes(0)) {
    throw new UsageError("Give one to three positive whole numbers, such as 128, 16,16 or 16x16.");
  }
  const [x = 1, y = 1, z = 1] = extents;
  return { x, y, z };
}
