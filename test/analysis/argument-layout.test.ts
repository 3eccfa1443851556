import { expect, test } from "vitest";
import { argumentLayout, showType, valueTypeOf } from "../../src/analysis/args/argument-layout.js";
import { param, PTR } from "./params.js";

const drawn = (params, paramBytes) =>
  argumentLayout({ params, paramBytes }).fields.map(
    (field) => `${field.kind === "padding" ? "-" : field.index}@${field.offset}+${field.size}`,
  );

test("makes padding explicit, and adds none at the end", () => {
  const params = [param("u8", 0, 1), param("b8", 112, 128), param("u32", 240, 4)];
  expect(drawn(params, 244)).toEqual(["0@0+1", "-@1+111", "1@112+128", "2@240+4"]);
  expect(argumentLayout({ params, paramBytes: 244 }).bytes).toBe(244);
});

test("a kernel with no parameters has no fields", () => {
  expect(argumentLayout({ params: [], paramBytes: 0 })).toEqual({ fields: [], bytes: 0 });
});

test("an opaque parameter has an index, but no field", () => {
  // A cubin gives it this offset.
  expect(drawn([param(null, 0xffff, 0), param(null, 0, 4)], 4)).toEqual(["1@0+4"]);
});

test("a hidden parameter is a field in PTX, and a gap in a cubin", () => {
  const hidden = param("b8", 48, 128, { hidden: true });
  expect(drawn([param("u32", 0, 4), hidden], 176)).toEqual(["0@0+4", "-@4+44", "1@48+128"]);
  expect(drawn([param(null, 0, 4)], 176)).toEqual(["0@0+4", "-@4+172"]);
});

test.each([null, 256])("asks for an architecture if an offset is unknown (total %s)", (total) => {
  const layout = () => drawn([param("u8", 0, 1), param("b8", null, 128)], total);
  expect(layout).toThrow(RangeError);
  expect(layout).toThrow("depend on the architecture");
});

test("refuses parameters that overlap, or that end after the buffer", () => {
  expect(() => drawn([param(null, 0, 8), param(null, 4, 4)], 8)).toThrow(/parameter 1 .* damaged/);
  expect(() => drawn([param(null, 0, 8)], 4)).toThrow(/parameter 0 .* damaged/);
});

test.each([
  [param("u64", 0, 8, PTR), ".u64 .ptr", "pointer", 8, null],
  [param("b32", 0, 4, PTR), ".b32 .ptr", "pointer", 4, null],
  [param("f32", 0, 4, PTR), ".f32 .ptr", "float", 4, null],
  [param("u64", 0, 8), ".u64", "unsigned", 8, null],
  [param("s16", 0, 2), ".s16", "signed", 2, null],
  [param("b128", 0, 16), ".b128", "bits", 16, null],
  [param("b8", 0, 1), ".b8", "bits", 1, null],
  [param("b8", 0, 1, { length: 1 }), ".b8[1]", "bytes", 1, 1],
  [param("b8", 0, 24), ".b8[24]", "bytes", 1, 24],
  [param("f32", 0, 32, { length: 2 }), ".f32[8]", "float", 4, 8],
  [param("f16x2", 0, 12, { length: 3 }), ".f16x2[3]", "float", 2, 6],
  [param(null, 8, 8), null, "bits", 8, null],
  [param(null, 4, 8), null, "bytes", 1, 8],
  [param(null, 0, 16), null, "bytes", 1, 16],
])("case %#: the type of a value", (given, shown, valueClass, elementBytes, count) => {
  expect(showType(given)).toBe(shown);
  expect(valueTypeOf(given)).toEqual({ class: valueClass, elementBytes, count });
});
