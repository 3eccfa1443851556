import fc from "fast-check";
import { expect, test } from "vitest";
import { fitsLabel, Labels, squeeze } from "../../src/names/labels.js";

const labelsOf = (names, width) => names.map((name) => new Labels(names).of(name, width));

test("parameters go first, and then the namespace", () => {
  const name = "void ops::detail::fill<float>(float*, int)";
  expect([50, 30, 12].map((width) => labelsOf([name], width)[0])).toEqual([
    name,
    "ops::detail::fill<float>",
    "fill<float>",
  ]);
});

test("what names share is left out, and what differs stays", () => {
  const nameOf = (type) =>
    `void ns::gemm<ns::Policy<ns::Tile<128, 64>, ns::Layout<true>>, ${type}, ns::Epilogue<false>>(int)`;
  expect(labelsOf(["float", "double"].map(nameOf), 20)).toEqual([
    "gemm<...float,...",
    "gemm<...double,...",
  ]);
});

test("a long plain name is cut at its underscores", () => {
  const names = [64, 128].map(
    (tile) => `sm90_xmma_gemm_f16f16_f16f32_f32_tn_n_tilesize${tile}x64_stages4_execute_kernel`,
  );
  expect(labelsOf(names, 30)).toEqual(
    [64, 128].map((tile) => expect.stringMatching(`^sm90_.*tilesize${tile}x64_...$`)),
  );
});

test("a label with gaps means its own name, and no other", () => {
  const argument = fc.constantFrom(
    "1",
    "12",
    "-1",
    "int",
    "unsigned int",
    "a::b",
    "_b",
    "c<1, 2>",
    "c<2, 1>",
    "float*",
  );
  const name = fc
    .tuple(
      fc.constantFrom("", "ns::", "(anonymous namespace)::"),
      fc.array(argument, { minLength: 1, maxLength: 5 }),
      argument,
    )
    .map(([scope, args, param]) => `void ${scope}k<${args.join(", ")}>(${param})`);
  fc.assert(
    fc.property(
      fc.uniqueArray(name, { maxLength: 20 }),
      fc.integer({ min: 5, max: 40 }),
      (names, width) => {
        const labels = labelsOf(names, width);
        expect(new Set(labels).size).toBe(names.length);
        for (const [index, label] of labels.entries()) {
          expect(names.filter((each) => fitsLabel(squeeze(label), each))).toEqual(
            label.includes("...") ? [names[index]] : [],
          );
        }
      },
    ),
    { numRuns: 300 },
  );
});
