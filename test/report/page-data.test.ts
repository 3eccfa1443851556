import { sourceOf } from "../../src/input/input.js";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { FIXTURES, ptxFixtures } from "../support/fixtures.js";
import {
  packSurveys,
  storedPackage,
  unpackPackage,
  unpackSurveys,
} from "../../src/report/page-data.js";
import { surveyInput } from "../../src/queries/report.js";

const BINARIES = ["demo-1.0-py3-none-linux_x86_64.whl", "stored.fatbin", "unlinked.o"];

test.each([...ptxFixtures(), ...BINARIES.map((name) => `binaries/${name}`)])(
  "the survey of %s comes back as it was",
  async (file) => {
    const survey = await surveyInput(sourceOf(readFileSync(`${FIXTURES}/${file}`)), { file });
    const packed = await packSurveys({
      ...survey,
      packages: [await storedPackage(survey.packages[0])],
    });
    expect(packed).toMatch(/^[\w+/=.]+$/);
    const { packages, ...rest } = await unpackSurveys(packed);
    expect({ ...rest, packages: [await unpackPackage(packages[0])] }).toEqual(survey);
  },
);

test("another copy of the same kernels costs little, however far away it is", async () => {
  const name = (n) => `k${(n * 2654435761) % 2 ** 32}_${(n * n * 40503) % 2 ** 31}`;
  const kernels = Array.from({ length: 2000 }, (_, n) => `.entry ${name(n)}(.param .u32 a) {}`);
  const survey = await surveyInput(
    sourceOf(`.version 8.0\n.target sm_80\n${kernels.join("\n")}`),
    {},
  );
  const [once] = survey.packages;
  const twice = { ...once, libraries: [...once.libraries, ...once.libraries] };
  const [one, two] = [(await storedPackage(once)).packed, (await storedPackage(twice)).packed];
  expect(two.length).toBeLessThan(1.5 * one.length);
});
