import { toArch } from "../../src/targets/gpu-arch.js";
import { expect, test } from "vitest";
import { checkCompatibility, parseModule, requirementsOf } from "../../src/index.js";
import { parseHeader } from "../../src/syntax/parse-node.js";
import { selectImage } from "../../src/analysis/load/select-image.js";
import { Target, toGpu } from "../../src/targets/target.js";

const header = parseHeader(".weak .entry k() .reqntid 32 .explicitcluster .local_maxnreg 32");

test("requirementsOf says which directive asks for what", () => {
  expect(requirementsOf(header)).toEqual({
    isa: "8.8",
    isaNeededBy: ".local_maxnreg",
    sm: 90,
    smNeededBy: ".explicitcluster",
  });
  expect(requirementsOf(parseHeader(".entry k()"))).toEqual({
    isa: "1.0",
    isaNeededBy: null,
    sm: 10,
    smNeededBy: null,
  });
  expect(requirementsOf(parseModule(".version 9.0\n.target sm_86"))).toMatchObject({
    isa: "7.1",
    sm: 86,
    smNeededBy: ".target sm_86",
  });
});

test("a header is held to the features of its destination", () => {
  expect(checkCompatibility(header, "sm_90")).toEqual([]);
  expect(checkCompatibility(header, Target.from(8, 9))).toMatchObject([
    { rule: "arch/target-too-old", span: header.directives[2].span },
  ]);
});

test.each([
  ["sm_90", "sm_120", true],
  ["sm_90", "sm_89", false],
  ["sm_90a", "sm_90", false],
  ["sm_90a", Target.from(9, 0), true],
  ["sm_90a", Target.from(10, 0), false],
  ["sm_100f", Target.from(10, 3), true],
  ["sm_100f", Target.from(11, 0), false],
  ["sm_103f", Target.from(10, 0), false],
  ["sm_101a", Target.from(11, 0), true],
  ["sm_101f", "sm_110", true],
])(".target %s on %j: %s", (target, destination, fits) => {
  expect(
    checkCompatibility(parseModule(`.version 9.0\n.target ${target}`), destination),
  ).toHaveLength(fits ? 0 : 1);
});

test.each([
  ["sm_80", "8.9", true],
  ["sm_86", "8.0", false],
  ["sm_80", "9.0", false],
  ["sm_80", "8.7", false],
  ["sm_100a", "10.3", false],
  ["sm_100f", "10.3", true],
  ["sm_101", "11.0", true],
])("an %s cubin on %s: %s", (cubin, gpu, serves) => {
  const images = [{ kind: "cubin", arch: toArch(cubin), isa: null, bytes: 0 }];
  expect(selectImage(images, toGpu(gpu))).toBe(serves ? images[0] : undefined);
});
