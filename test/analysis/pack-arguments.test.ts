import { expect, test } from "vitest";
import { packArguments } from "../../src/analysis/args/pack-arguments.js";
import { param, PTR } from "./params.js";

const hex = (bytes) => Buffer.from(bytes).toString("hex");
const pack = (type, size, value, more = {}) =>
  hex(packArguments({ params: [param(type, 0, size, more)], paramBytes: size }, [value]));

test("gives exactly the kernel's bytes, with zeros for padding and hidden parameters", () => {
  const params = [
    param("u8", 0, 1),
    param("u16", 2, 2, { hidden: true }),
    param("texref", 4, 0),
    param("u64", 8, 8),
    param("f32", 16, 4),
  ];
  expect(hex(packArguments({ params, paramBytes: 20 }, [true, 0x7f0011223344n, 1]))).toBe(
    "01000000" + "00000000" + "44332211007f0000" + "0000803f",
  );
  expect(packArguments({ params: [], paramBytes: 0 }, [])).toEqual(new Uint8Array(0));
});

test.each([
  ["u32", 4, -1, "ffffffff"],
  ["u32", 4, -(2 ** 31), "00000080"],
  ["s32", 4, 2 ** 32 - 1, "ffffffff"],
  ["s64", 8, -2, "feffffffffffffff"],
  ["u64", 8, 2n ** 64n - 1n, "ffffffffffffffff"],
  ["b32", 4, 7n, "07000000"],
  ["b32", 4, Float32Array.of(1), "0000803f"],
  ["b128", 16, 1n << 120n, `${"00".repeat(15)}01`],
  [null, 8, 258n, "0201000000000000"],
  [null, 1, true, "01"],
  ["f64", 8, -2, "00000000000000c0"],
  ["f32", 4, 3.4028235e38, "ffff7f7f"],
  ["f32", 4, -Infinity, "000080ff"],
  ["b8", 3, Uint8Array.of(1, 2, 3, 4, 5).subarray(1, 4), "020304"],
  ["b8", 2, new DataView(Uint8Array.of(1, 2, 3).buffer, 1), "0203"],
])("packs a %s of %i bytes from %s", (type, size, value, bytes) => {
  expect(pack(type, size, value)).toBe(bytes);
});

test("a `.ptr` says that a `.b64` is an integer", () => {
  expect(pack("b64", 8, 256, PTR)).toBe("0001000000000000");
  expect(() => pack("b64", 8, true, PTR)).toThrow("must be a device address");
});

test("rounds every `.f16` to nearest, ties to even", () => {
  const kernel = { params: [param("f16", 0, 2)], paramBytes: 2 };
  const bitsOf = (value) => new DataView(packArguments(kernel, [value]).buffer).getUint16(0, true);
  const valueOf = (bits) =>
    bits < 1024 ? bits * 2 ** -24 : (1024 + (bits % 1024)) * 2 ** ((bits >> 10) - 25);
  const wrong = Array.from({ length: 0x7bff }, (_, bits) => bits).filter((bits) => {
    const tie = (valueOf(bits) + valueOf(bits + 1)) / 2;
    return (
      bitsOf(valueOf(bits)) !== bits ||
      bitsOf(tie) !== bits + (bits % 2) ||
      bitsOf(tie * (1 + 2 ** -50)) !== bits + 1
    );
  });
  expect(wrong).toEqual([]);
  expect([-0, -1, 65519, -Infinity, NaN].map(bitsOf)).toEqual([
    0x8000, 0xbc00, 0x7bff, 0xfc00, 0x7e00,
  ]);
});

test.each([
  ["b32", 4, 2, TypeError, "`Float32Array.of(2)` for a float, or `2n` for an integer"],
  [null, 8, 0, TypeError, "parameter 0 of a cubin may be an integer or a float"],
  ["f32", 4, 1n, TypeError, "must be a number or a typed array for parameter 0 of type `.f32`"],
  ["u32", 4, "1", TypeError, 'but it is the string "1"'],
  ["u32", 4, undefined, TypeError, "but it is undefined"],
  ["b8", 24, 1n, TypeError, "must be a typed array for parameter 0 of type `.b8[24]`"],
  [
    "b8",
    24,
    new Uint8Array(20),
    RangeError,
    "has 20 bytes, but parameter 0 of type `.b8[24]` takes 24",
  ],
  ["u64", 8, new Float32Array(64), RangeError, "pass the device address, not the data"],
  ["u8", 1, 256, RangeError, "must be from -128 to 255"],
  ["u8", 1, -129, RangeError, "must be from -128 to 255"],
  ["u64", 8, 2n ** 64n, RangeError, "to 18446744073709551615"],
  ["u64", 8, 2 ** 53, RangeError, "Pass a bigint"],
  ["u32", 4, 1.5, RangeError, "must be a whole number"],
  ["u32", 4, NaN, RangeError, "must be a whole number"],
  ["f16", 2, 65520, RangeError, "too large"],
  ["f32", 4, -1e39, RangeError, "too large"],
])("refuses for a %s of %i bytes: %s", (type, size, value, error, message) => {
  expect(() => pack(type, size, value)).toThrow(error);
  expect(() => pack(type, size, value)).toThrow(message);
  expect(() => pack(type, size, value)).toThrow(/^`values\[0\]` /);
});

test("checks its own arguments", () => {
  const kernel = { params: [param("u32", 0, 4)], paramBytes: 4 };
  expect(() => packArguments(kernel, [1, 2])).toThrow(
    new RangeError("the kernel takes 1 argument, but `values` has 2"),
  );
  expect(() => packArguments(kernel, 1)).toThrow(/^`values` must be a list/);
  expect(() => packArguments(undefined, [])).toThrow(/^`kernel` must be a kernel/);
  expect(() => packArguments({ params: [] }, [])).toThrow(/^`kernel` must be a kernel/);
  expect(() => packArguments({ ...kernel, paramBytes: null }, [1])).toThrow("architecture");
});
