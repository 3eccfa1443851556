import fc from "fast-check";
import { expect, test } from "vitest";
import { TYPE_BYTES } from "../../grammar/keywords.js";
import { contextsOf } from "../../src/lint/context.js";
import { RULES } from "../../src/lint/rules.js";
import { settingsOf } from "../../src/lint/settings.js";
import { parametersOf } from "../../src/syntax/ast.js";
import { parseModule } from "../../src/syntax/parse-module.js";
import { SEEDED } from "../arbitraries.js";
import { PREAMBLE } from "../ptx.js";

const mostly = (usual, ...others) =>
  fc.oneof({ arbitrary: fc.constant(usual), weight: 3 }, fc.constantFrom(...others));
const parameter = fc
  .tuple(
    mostly("", ".hidden"),
    mostly(".param", ".reg", ""),
    mostly("", ".align 0", ".align 3", ".align 8", ".align 256", ".attribute(.managed)"),
    mostly("", ".v2", ".v4"),
    fc.constantFrom(...Object.keys(TYPE_BYTES).map((type) => `.${type}`)),
    mostly("", ".ptr", ".ptr .texref", ".ptr .align 1", ".align 6"),
    mostly("a", "a[]", "a[0]", "a[16]"),
  )
  .map((words) => words.join(" "));

test("no rule could fault a parameter that the context leaves out", () => {
  let leftOut = 0;
  const header = fc.tuple(mostly(".entry", ".func"), parameter, mostly("{}", ";"));
  fc.assert(
    fc.property(header, ([kind, param, end]) => {
      const module = parseModule(`${PREAMBLE}${kind} k(${param}) ${end}`);
      const [context] = contextsOf(module, settingsOf({}));
      const parameters = context.functions.flatMap(({ header, body }) =>
        parametersOf(header).map((param) => ({ param, header, defined: body !== undefined })),
      );
      leftOut += parameters.length - context.parameters.length;
      const findings = (given) => RULES.flatMap((rule) => [...(rule.check?.(given) ?? [])]);
      expect(findings(context)).toEqual(findings({ ...context, parameters }));
    }),
    { ...SEEDED, numRuns: 5000 },
  );
  expect(leftOut).toBeGreaterThan(200);
});
