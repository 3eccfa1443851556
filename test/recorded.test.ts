import { join } from "node:path";
import { expect, test } from "vitest";
import { FIXTURES, readFixture } from "./support/fixtures.js";
import { kernelsOf, lint, occupancy, parseModules } from "../src/index.js";
import { Target } from "../src/targets/target.js";
import { records } from "./support/ptx.js";

// Inputs with what ptxas, and the cubin that it made, said of each. fixtures/README.md has the
// format.
const recorded = ["cases", "files", "calls", "variables", "corners"]
  .flatMap((name) => records(`recorded/${name}.jsonl`))
  .map((record) => ({
    ...record,
    text: record.file ? readFixture(record.file) : Buffer.from(record.ptx).toString("latin1"),
    arch: record.arch ?? undefined,
    cuda: record.cuda ?? undefined,
  }));

test.each(recorded.filter((record) => record.expect !== "either"))(
  "$id: $expect",
  ({ id, text, arch, cuda, expect: verdict }) => {
    const diagnostics = lint(text, { arch, cuda });
    const refusals = diagnostics.filter(
      ({ severity, rule }) => severity === "error" && !rule.startsWith("launch/"),
    );
    expect(refusals.length > 0, JSON.stringify(diagnostics)).toBe(verdict === "reject");
    if (verdict === "warn") expect(diagnostics).not.toEqual([]);
    if (id.startsWith("producers/") && verdict === "accept") expect(diagnostics).toEqual([]);
  },
);

// ptxas names no rule, so these are our own answers, pinned so that a change is seen. A record whose
// verdict is `either` is held to nothing else.
test("each record fires the rules that it fired before", async () => {
  const lines = recorded.flatMap(({ id, text, arch, cuda }) => {
    const fired = new Set(
      lint(text, { arch, cuda }).map(({ severity, rule }) => `${severity} ${rule}`),
    );
    return fired.size > 0 ? `${id}: ${[...fired].join(", ")}\n` : [];
  });
  await expect(lines.join("")).toMatchFileSnapshot(join(FIXTURES, "recorded/rules-fired.txt"));
});

test.each(recorded.filter(({ kernels }) => kernels))(
  "$id: kernels as in the cubin",
  ({ text, arch, kernels }) => {
    const found = parseModules(text).flatMap((module) => kernelsOf(module, arch));
    expect(found.sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name))).toMatchObject(
      kernels,
    );
  },
);

test("occupancy is what cuda_occupancy.h gives", () => {
  const answers = records("recorded/occupancy.jsonl");
  const ours = answers.map((answer) => ({
    ...answer,
    blocksPerSm: occupancy(Target.from(...answer.capability), answer).blocksPerSm,
  }));
  expect(ours).toEqual(answers);
});
