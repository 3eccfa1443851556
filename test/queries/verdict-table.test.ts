import { expect, test } from "vitest";
import { coverageOf, driverToInstall, libraryVerdicts } from "../../src/analysis/load/coverage.js";
import { inventoryOf } from "../../src/analysis/load/inventory.js";
import { toArch } from "../../src/targets/gpu-arch.js";
import { toGpu } from "../../src/targets/target.js";

// Packages are written as the model has them, so that each case has only what decides it.

function image(kind, arch, names, { isa = null, cuda = "12.9", ...rest } = {}) {
  const kernels = names.map((name) => ({ name, params: [], isProbe: name === "probe" }));
  const contents = {
    kernels,
    cuda: isa ? null : cuda,
    errors: [],
    unresolved: [],
    defines: "kernels",
    ...rest,
  };
  return { kind, arch: toArch(`sm_${arch}`), isa, bytes: 1, state: "opened", contents };
}

const cubin = (arch, names = ["k"], options = {}) => image("cubin", arch, names, options);
const ptx = (arch, isa, names = ["k"], options = {}) =>
  image("ptx", arch, names, { isa, ...options });
const LTO = { kind: "lto", arch: toArch("sm_80"), isa: null, bytes: 1, state: "listed" };
const WORKS = [cubin(80, ["main"]), cubin(90, ["main"])];

function library(path, ...fatbins) {
  const host = { kind: "program" };
  return {
    path,
    host,
    isComplete: true,
    fatbins: fatbins.map((images) => ({
      origin: "container",
      member: path,
      library: path,
      host,
      images,
    })),
  };
}

const one = (...fatbins) => [library("a", ...fatbins)];
const coverage = (libraries, gpu, driver) =>
  coverageOf(inventoryOf({ libraries }), { gpu: toGpu(gpu), driver });

test.each([
  ["everything loads", one(WORKS), "yes", []],
  [
    "a part is unread",
    [{ ...library("a", WORKS, [cubin(90)]), isComplete: false }],
    "unknown",
    ["unread"],
  ],
  ["a probe needs a newer driver", one(WORKS, [ptx(75, "9.3", ["probe"])]), "likely", ["probe"]],
  [
    "the probe's library has its kernels in another library too",
    [library("a", WORKS, [ptx(75, "9.3", ["probe"])]), library("b", WORKS)],
    "likely",
    ["probe"],
  ],
  ["a kernel needs a newer driver", one(WORKS, [ptx(75, "9.3")]), "partly", ["driver"]],
  [
    "PTX does not assemble",
    one(WORKS, [ptx(75, "8.0", ["k"], { errors: [{}] })]),
    "partly",
    ["invalid"],
  ],
  [
    "the image that loads lacks it",
    one([cubin(80, ["a"]), cubin(90, ["a", "k"])]),
    "likely",
    ["other-gpus"],
  ],
  [
    "the package has no cubin for the GPU",
    one([ptx(75, "8.0", ["a"])], [cubin("90a")]),
    "partly",
    ["not-built"],
  ],
  [
    "it has only specific images",
    [library("a", WORKS), library("b", [cubin("90a")])],
    "likely",
    ["other-gpus"],
  ],
  [
    "nothing in its library loads",
    [library("a", WORKS), library("b", [cubin(90)])],
    "partly",
    ["not-built"],
  ],
  ["its images are for newer GPUs", one(WORKS, [cubin(90)]), "likely", ["newer-gpu"]],
  [
    "a portable build leaves the GPU out",
    one([cubin(80, ["main"])], [cubin(75), cubin(90), cubin(100)]),
    "partly",
    ["not-built"],
  ],
  ["no GPU loads all of the package", one(WORKS, [cubin(75)]), "likely", ["other-gpus"]],
  [
    "some GPU loads all of the package",
    one([...WORKS, cubin(75, ["main"])], [cubin(75)]),
    "partly",
    ["not-built"],
  ],
  ["only a probe loads", one([ptx(75, "8.0", ["probe"])], [cubin(90)]), "no", ["not-built"]],
  [
    "another library serves it",
    [library("a", WORKS, [cubin(90)]), library("b", [cubin(80)])],
    "likely",
    [],
  ],
  ["a fatbin has only LTO IR", one(WORKS, [LTO]), "likely", []],
])("on an A100 with r580, %s", (_, libraries, verdict, causes) => {
  const found = coverage(libraries, "A100", 580);
  expect([found.verdict, found.gaps.map(({ cause }) => cause)]).toEqual([verdict, causes]);
});

test("a driver that is too old for a library's newest toolkit gives no, whatever older code it has", () => {
  const libraries = one(
    [cubin(80, ["prebuilt"], { cuda: "11.4" })],
    [ptx(75, "7.0", ["old"])],
    [cubin(90)],
  );
  const found = coverage(libraries, "A100", 470);
  expect([found.verdict, ...libraryVerdicts(found).map(({ verdict }) => verdict)]).toEqual([
    "no",
    "no",
  ]);
});

test("the driver to install is the oldest on which everything loads", () => {
  const libraries = one([cubin(100, ["a"], { cuda: "12.8" })], [ptx(90, "8.8")]);
  expect(driverToInstall(coverage(libraries, "B200", 535))).toBe(575);
});

test("a cubin that is newer than the driver is passed over, in a file with no runtime", () => {
  const images = [cubin(80, ["k"], { cuda: "13.0" }), ptx(75, "8.0")];
  const libraries = [
    {
      path: null,
      isComplete: true,
      fatbins: [{ origin: "container", member: null, library: null, images }],
    },
  ];
  expect(
    [570, 580].map((driver) => coverage(libraries, "A100", driver).resolved[0].image.kind),
  ).toEqual(["ptx", "cubin"]);
});
