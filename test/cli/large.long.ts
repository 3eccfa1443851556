import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { applyPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readFixture } from "../support/fixtures.js";
import { format } from "../../src/index.js";
import { Patch } from "../../src/report/patch.js";
import { applySplices } from "../../src/text/splice.js";
import { SEEDED } from "../support/arbitraries.js";
import { dumped, PREAMBLE } from "../support/ptx.js";
import { spawned, folderWith } from "../support/shell.js";

test("the commands that change or compare text need memory for one module only", () => {
  const cwd = folderWith({ "k.ptx": "" });
  const body = "mov.u32 %r1, %r2;\n".repeat(50_000);
  for (let n = 0; n < 100; n++) {
    appendFileSync(
      join(cwd, "k.ptx"),
      dumped("sm_80", `.entry k${n}( ) .maxnreg 32 .maxnreg 40 {\n${body}}`),
    );
  }
  const commands = [
    "format --check",
    "diff k.ptx",
    "lint --fix",
    "edit --unset maxnreg --write",
    "format --write",
    "format --check",
  ];
  const statuses = commands.map(
    (command) => spawned(`${command} k.ptx`, { cwd, node: ["--max-old-space-size=48"] }).status,
  );
  expect(statuses).toEqual([1, 0, 0, 0, 0, 0]);
});

test("a diff built from splices turns the old text into the new", () => {
  const text = fc
    .array(fc.constantFrom("a\n", "b\n", "\n", "c", "d\r\n"), { maxLength: 14 })
    .map((parts) => parts.join(""));
  const module = fc.array(fc.tuple(text, text, text), { maxLength: 4 });
  fc.assert(
    fc.property(fc.array(module, { maxLength: 4 }), (modules) => {
      const patch = new Patch();
      let [before, after] = ["", ""];
      for (const parts of modules) {
        let source = "";
        const splices = parts.map(([kept, old, text]) => ({
          start: (source += kept).length,
          end: (source += old).length,
          text,
        }));
        patch.add(source, splices);
        before += source;
        after += applySplices(source, splices);
      }
      expect(applyPatch(before, patch.finish("k"), { autoConvertLineEndings: false })).toBe(after);
    }),
    { ...SEEDED, numRuns: 2000 },
  );
});

test("a piped diff has the file's own bytes", () => {
  const text = readFixture("cases/latin1-and-form-feed.ptx");
  expect(applyPatch(text, spawned("format - --check", { input: text }).stdout)).toBe(format(text));
});

test("a header with mixed line ends is formatted once and for all", () => {
  const once = format(readFixture("cases/mixed-line-ends.ptx"));
  expect(format(once)).toBe(once);
});

test("a million carriage returns in a comment are kept", () => {
  const comment = `// ${"\r".repeat(1e6)}x`;
  expect(format(`${PREAMBLE}.entry k( ${comment}\n) {}`).includes(comment)).toBe(true);
});
