import { sourceOf } from "../../src/input/input.js";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { FIXTURES, ptxFixtures } from "../support/fixtures.js";
import { packSurveys, unpackSurveys } from "../../src/report/page-data.js";
import { surveyInput } from "../../src/queries/report.js";

const BINARIES = ["demo-1.0-py3-none-linux_x86_64.whl", "stored.fatbin", "unlinked.o"];

test.each([...ptxFixtures(), ...BINARIES.map((name) => `binaries/${name}`)])(
  "the survey of %s comes back as it was",
  async (file) => {
    const survey = await surveyInput(sourceOf(readFileSync(`${FIXTURES}/${file}`)), { file });
    const packed = await packSurveys(survey);
    expect(packed).toMatch(/^[\w+/]+=*$/);
    expect(await unpackSurveys(packed)).toEqual(survey);
  },
);

test("another copy of the same kernels costs little, however far away it is", async () => {
  const name = (n) => `k${(n * 2654435761) % 2 ** 32}_${(n * n * 40503) % 2 ** 31}`;
  const kernels = Array.from({ length: 2000 }, (_, n) => `.entry ${name(n)}(.param .u32 a) {}`);
  const survey = await surveyInput(
    sourceOf(`.version 8.0\n.target sm_80\n${kernels.join("\n")}`),
    {},
  );
  const twice = { ...survey, packages: [...survey.packages, ...survey.packages] };
  const [one, two] = [await packSurveys(survey), await packSurveys(twice)];
  expect(two.length).toBeLessThan(1.5 * one.length);
});
