import { expect, test } from "vitest";
import {
  argumentCountErrors,
  argumentSizeErrors,
  argumentTypeErrors,
  parseHostArguments,
} from "../../src/analysis/args/host-arguments.js";

const param = (type, size, more = {}) => ({
  name: null,
  type,
  offset: null,
  size,
  align: null,
  hidden: false,
  ...more,
});
const pointer = (name = null) => param("u64", 8, { name, ptr: { space: "global", align: 1 } });
const COUNT = param("u32", 4, { name: "count" });

const errors = (params, list) =>
  [argumentCountErrors, argumentSizeErrors, argumentTypeErrors].flatMap((check) =>
    check({ params }, parseHostArguments(list)),
  );

test("reads a string or a list", () => {
  const sizes = (list) => parseHostArguments(list).map(({ size }) => size);
  expect(sizes("ptr, bool,i16,u64,bf16,f32,bytes24")).toEqual([8, 1, 2, 8, 2, 4, 24]);
  expect([sizes(["f64"]), sizes(""), sizes([])]).toEqual([[8], [], []]);
});

test.each([
  ["float", "did you mean `f32`?"],
  ["float*", "did you mean `ptr`?"],
  ["uint64_t", "did you mean `u64`?"],
  ["s32", "did you mean `i32`?"],
  ["bfloat16", "did you mean `bf16`?"],
  ["byte24", "did you mean `bytes24`?"],
  ["bytes0", "`bytes0` is not an argument type. Use ptr,"],
  ["ptr,,i32", "argument 1 is empty."],
])("refuses %s", (list, message) => {
  expect(() => parseHostArguments(list)).toThrow(RangeError);
  expect(() => parseHostArguments(list)).toThrow(message);
});

test("names an argument that is not text", () => {
  expect(() => parseHostArguments(3)).toThrow(/^`args` must be/);
  expect(() => parseHostArguments(["ptr", 3])).toThrow(/^`args\[1\]` must be a string/);
});

test("explains the parameters that Triton appends", () => {
  const params = [pointer("src"), pointer("dst"), COUNT, pointer("extra0"), pointer("extra1")];
  expect(errors(params, "ptr,ptr,i32,ptr,ptr")).toEqual([]);
  expect(errors(params, "ptr,ptr,i32")).toEqual([
    "the kernel takes 5 arguments; the launch passes 3. " +
      "Also pass parameter 3 (`extra0`) and parameter 4 (`extra1`). " +
      "If Triton built this kernel: it appends pointer parameters of its own, for scratch memory.",
  ]);
  expect(errors(params, "ptr,ptr")[0]).not.toContain("Triton");
});

test("counts neither hidden nor opaque parameters", () => {
  const params = [param("texref", 0), param("b8", 128, { hidden: true }), COUNT];
  expect(errors(params, "i32")).toEqual([]);
  expect(errors(params, "i32,i32")).toEqual([
    "the kernel takes 1 argument; the launch passes 2. " +
      "Hidden and opaque parameters take no argument. Remove 1 argument.",
  ]);
});

test("after a wrong count, reports only the first mismatch", () => {
  const params = [COUNT, pointer(), COUNT, pointer()];
  expect(errors(params, "ptr,i32,ptr")).toHaveLength(2);
  expect(errors(params, "ptr,i32,ptr,i32")).toHaveLength(4);
});

test.each([
  [COUNT, "i32 u32 bytes4"],
  [param("s64", 8), "ptr i64 u64"],
  [pointer(), "ptr i64 u64 bytes8"],
  [{ ...pointer(), type: "u32", size: 4 }, "ptr u32"],
  [param("u8", 1), "bool i8"],
  [param("u16", 2), "f16 bf16 i16"],
  [param("f16", 2), "f16 bytes2"],
  [param("b32", 4), "f32 i32"],
  [param("b8", 2, { length: 2 }), "f16 bf16 u16 bytes2"],
  [param("f32", 8, { length: 2 }), "bytes8 u64"],
  [param(null, 8), "ptr f64 i64 bytes8"],
])("case %#: accepts what may be right", (given, words) => {
  expect(words.split(" ").flatMap((word) => errors([given], word))).toEqual([]);
});

test.each([
  [
    COUNT,
    "i64",
    "argument 0 is `i64`, of 8 bytes; parameter 0 (`count`) is `.u32`, of 4 bytes. Pass `i32` or `u32`.",
  ],
  [
    COUNT,
    "f64",
    "argument 0 is `f64`, of 8 bytes; parameter 0 (`count`) is `.u32`, of 4 bytes. Pass `i32` or `u32`.",
  ],
  [
    param(null, 24),
    "ptr",
    "argument 0 is `ptr`, of 8 bytes; parameter 0 has 24 bytes. Pass `bytes24`.",
  ],
  [
    COUNT,
    "f32",
    "argument 0 is `f32`; parameter 0 (`count`) is `.u32`, so the kernel would misread its bits. Pass `i32` or `u32`.",
  ],
  [
    param("f64", 8, { name: "_Z1kd_param_0" }),
    "ptr",
    "argument 0 is `ptr`; parameter 0 is `.f64`, so the kernel would misread its bits. Pass `f64`.",
  ],
  [
    pointer(),
    "f64",
    "argument 0 is `f64`; parameter 0 is `.u64 .ptr`, so the kernel would misread its bits. Pass `ptr`.",
  ],
  [
    param("f16", 2),
    "bf16",
    "argument 0 is `bf16`; parameter 0 is `.f16`, so the kernel would misread its bits. Pass `f16`.",
  ],
])("case %#: reports what is certainly wrong", (given, word, message) => {
  expect(errors([given], word)).toEqual([message]);
});
