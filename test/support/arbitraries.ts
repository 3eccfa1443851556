import fc from "fast-check";
import { DIRECTIVES, POINTEE_SPACES, STATE_SPACES, TYPE_BYTES } from "../../grammar/keywords.js";
import { printHeader } from "../../src/index.js";

const integer = fc.oneof(
  fc.integer({ min: 0, max: 300 }),
  fc.integer({ min: 0, max: 2 ** 32 - 1 }),
);
const name = fc.stringMatching(/^(?:[a-z]|[_$%][a-z0-9])[A-Za-z0-9_$]{0,8}$/);
const text = fc.stringMatching(/^[a-z {};/*#\\]{0,8}$/);
const dims = fc
  .array(integer, { minLength: 1, maxLength: 3 })
  .map((extents) => Object.fromEntries(extents.map((extent, at) => ["xyz"[at], extent])));
const id = fc.bigInt({ min: 0n, max: 2n ** 64n - 1n }).map(String);
const attribute = fc.oneof(
  fc.constant({ kind: "managed" }),
  fc.tuple(id, id).map((ids) => ({ kind: "unified", ids })),
);

const OPERANDS = {
  none: fc.constant({}),
  value: integer.map((value) => ({ value })),
  dims: dims.map((shape) => ({ dims: shape })),
  "optional dims": fc.record({ dims }, { requiredKeys: [] }),
  strings: fc.array(text, { minLength: 1, maxLength: 3 }).map((values) => ({ values })),
  "strings or values": fc
    .array(fc.oneof(text, integer), { minLength: 1, maxLength: 3 })
    .map((values) => ({ values })),
};

export const anyPrefix = fc.oneof(
  fc.constantFrom("visible", "hidden").map((visibility) => ({ kind: "Visibility", visibility })),
  fc.constantFrom("extern", "weak", "weak_extern").map((linkage) => ({ kind: "Linkage", linkage })),
);

export const anyDirective = fc.oneof(
  ...Object.entries(DIRECTIVES).map(([kind, { operands }]) =>
    OPERANDS[operands].map((fields) => ({ kind, ...fields })),
  ),
);

const parameter = fc.record(
  {
    name,
    type: fc.constantFrom(...Object.keys(TYPE_BYTES)),
    space: fc.constantFrom(...STATE_SPACES),
    align: integer,
    vector: fc.constantFrom(2, 4),
    length: integer,
    ptr: fc.record({ space: fc.constantFrom(...POINTEE_SPACES) }, { requiredKeys: [] }),
    pointeeAlign: integer,
    hidden: fc.constant(true),
    attribute,
  },
  { requiredKeys: ["name", "type", "space"] },
);

/** Any header that parses, legal or not. */
export const anyHeader = fc.record(
  {
    kind: fc.constantFrom("entry", "func"),
    name,
    attribute,
    returns: fc.array(parameter, { minLength: 1, maxLength: 2 }),
    params: fc.array(parameter, { maxLength: 3 }),
    directives: fc
      .tuple(fc.array(anyPrefix, { maxLength: 1 }), fc.array(anyDirective, { maxLength: 4 }))
      .map((lists) => lists.flat()),
  },
  { requiredKeys: ["kind", "name", "params", "directives"] },
);

const GAPS = [
  " ",
  " ",
  "\n",
  "\r\n",
  "\t",
  "\n  ",
  " /* c */ ",
  " // c\n",
  "\n// c\n",
  '\n# 1 "c"\n',
  "",
];

/** A definition as a person might lay it out, with comments, hexadecimal and glued words. */
export const anyDefinition = fc
  .tuple(anyHeader, fc.array(fc.nat(), { minLength: 1, maxLength: 40 }))
  .map(([header, choices]) => {
    const words = [...printHeader(header).match(/"[^"]*"|[.\w$%]+|\S/g), "{ ret; }"];
    return words.reduce((written, word, at) => {
      const choice = choices[at % choices.length];
      const gap = GAPS[choice % GAPS.length];
      const spelled =
        /^\d{1,9}$/.test(word) && choice % 3 === 0 ? `0x${Number(word).toString(16)}` : word;
      const canGlue =
        /^[(),;[\]{"]/.test(word) || (word.startsWith(".") && !/(?:^|\W)\d+$/.test(written));
      return written + (gap || (canGlue ? "" : " ")) + spelled;
    });
  });

export const SEEDED = { seed: 2026, numRuns: 1000 };
