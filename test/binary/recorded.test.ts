import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { query } from "../../src/index.js";
import { asDumped, unmatched } from "../support/cuobjdump-record.js";
import { binaryFixture } from "../support/entries.js";
import { FIXTURES, readFixture } from "../support/fixtures.js";

const RECORDS = readFixture("binaries/binaries.jsonl")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

test.each(RECORDS)("$binary has the kernels that cuobjdump lists", async (record) => {
  const { kernels } = await query.bounds(binaryFixture(record.binary));
  const cubins = kernels.filter(({ image }) => image === "cubin");
  expect(unmatched(cubins.map(asDumped), record.cubinKernels)).toEqual([]);
  expect(kernels.length - cubins.length).toBe(record.ptxKernels);
});

test("each binary has a record", () => {
  const files = readdirSync(`${FIXTURES}/binaries`).filter((name) => !/\.(cu|jsonl)$/.test(name));
  expect(RECORDS.map(({ binary }) => binary)).toEqual(files.sort());
});

test("the comparison sees a changed field, and a kernel that is listed twice", () => {
  const [kernel] = RECORDS[0].cubinKernels;
  expect(unmatched([kernel], [{ ...kernel, registers: 1 }])).toHaveLength(2);
  expect(unmatched([kernel, kernel], [kernel])).toHaveLength(1);
});
