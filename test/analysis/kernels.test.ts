import { expect, test } from "vitest";
import { kernelsOf, launchBoundsOf, parseModule } from "../../src/index.js";
import { kernelWith, PREAMBLE } from "../support/ptx.js";

const aligned = parseModule(
  ".entry k(.param .u8 a, .param .align 128 .b8 b[128]) .maxntid 64 .maxntid 16, 16 {}",
);

test("launchBoundsOf gives the last of a repeated bound, with omitted dimensions as 1", () => {
  expect(launchBoundsOf(aligned.functions[0].header)).toMatchObject({
    maxntid: { x: 16, y: 16, z: 1 },
    reqntid: null,
    explicitcluster: false,
  });
});

test.each([
  ["sm_80", 32],
  ["sm_90", 112],
  ["sm_100", 128],
])("an aligned parameter on %s is at %i", (arch, offset) => {
  expect(kernelsOf(aligned, arch)[0].params[1].offset).toBe(offset);
});

test("with no architecture, only what depends on one is null", () => {
  expect(kernelsOf(aligned)).toMatchObject([
    {
      arch: null,
      registerBudget: null,
      paramBytes: null,
      params: [{ offset: 0 }, { offset: null }],
    },
  ]);
});

// These answers are from the cubins of ptxas 13.2.
test("an opaque parameter takes no room, but pads", () => {
  const [{ params }] = kernelsOf(
    parseModule(`${PREAMBLE}.entry k(.param .u8 a, .param .texref t, .param .u8 b) {}`),
  );
  expect(params.map(({ offset, size }) => [offset, size])).toEqual([
    [0, 1],
    [4, 0],
    [4, 1],
  ]);
});

test("an opaque parameter at the end adds nothing to the total", () => {
  expect(
    kernelsOf(parseModule(`${PREAMBLE}.entry k(.param .u64 a, .param .align 64 .texref t) {}`))[0]
      .paramBytes,
  ).toBe(8);
});

test.each([
  [".local_maxnreg 40", 255],
  [".maxntid 512 .local_maxnreg 40", 40],
  [".maxntid 512 .local_maxnreg 16", 24],
  [".maxntid 512 .local_maxnreg 300", 128],
  [".maxntid 512 .minnctapersm 9 .local_maxnreg 40", 40],
  [".maxntid 512 .minnctapersm 2 .local_maxnreg 40", 64],
  [".maxntid 512 .maxnreg 100 .local_maxnreg 40", 100],
])("the budget of %s is %i", (directives, budget) => {
  expect(kernelWith(directives).registerBudget).toBe(budget);
});
