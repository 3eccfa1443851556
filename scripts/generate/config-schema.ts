import { RULE_SETTINGS } from "../../src/lint/rule.js";
import { isConfigurable, RULES } from "../../src/lint/rules.js";
import { ARCHITECTURES } from "../../src/targets/architectures.js";
import { toArch } from "../../src/targets/gpu-arch.js";
import { hasArch, TOOLKITS } from "../../src/targets/toolkits.js";

/** The JSON schema of ptx-header.config.json, for editors. src/cli/config.ts does the checking. */
export function configSchema(): string {
  const oneOrMore = (description: string, item: object): object => ({
    description,
    anyOf: [item, { type: "array", items: item }],
  });
  const archs = [...ARCHITECTURES.keys()].filter((name) =>
    TOOLKITS.some((toolkit) => hasArch(toolkit, toArch(name))),
  );
  const groups = [...new Set(RULES.map(({ id }) => id.split("/")[0]))];
  const setting = { enum: RULE_SETTINGS };
  const number = {
    anyOf: [
      { type: "number", minimum: 0 },
      { type: "string", pattern: "^[0-9]" },
    ],
  };
  const withNumber = {
    anyOf: [setting, { type: "array", items: [setting, number], minItems: 2, maxItems: 2 }],
  };
  return JSON.stringify({
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "ptx-header.config.json",
    type: "object",
    additionalProperties: false,
    definitions: {
      rules: {
        description: "Settings by rule id.",
        type: "object",
        additionalProperties: false,
        properties: Object.fromEntries(
          RULES.filter(isConfigurable).map(({ id, summary, limit }) => [
            id,
            { description: summary, ...(limit ? withNumber : setting) },
          ]),
        ),
        // The rules of plugins.
        patternProperties: { [`^(?!(?:${groups.join("|")})/).+/`]: setting },
      },
    },
    properties: {
      $schema: { type: "string" },
      arch: oneOrMore("Architectures to assemble for, taken literally.", { enum: archs }),
      gpu: oneOrMore('Devices to load on, such as "H100" or "9.0".', {
        type: "string",
        minLength: 1,
      }),
      cuda: {
        description: "The toolkit whose ptxas decides.",
        enum: TOOLKITS.map(({ cuda }) => cuda),
      },
      driver: {
        description: 'The NVIDIA driver, such as "570.86.15" or "r570".',
        anyOf: [
          { type: "string", pattern: "^[rR]?[1-9][0-9]{2}(\\.[0-9]+){0,2}$" },
          { type: "number" },
        ],
      },
      rules: { $ref: "#/definitions/rules" },
      overrides: {
        description: "Other settings for some kernels or files. A later one wins.",
        type: "array",
        items: {
          type: "object",
          additionalProperties: false,
          required: ["rules"],
          minProperties: 2,
          properties: {
            kernels: oneOrMore("Patterns as for --kernel.", { type: "string", minLength: 1 }),
            files: oneOrMore("Globs, from this file's folder or inside an archive.", {
              type: "string",
              minLength: 1,
            }),
            rules: { $ref: "#/definitions/rules" },
          },
        },
      },
      baseline: {
        description: "The baseline for lint, from this file's folder.",
        type: "string",
        minLength: 1,
      },
      ignore: oneOrMore("Paths or globs to skip, from this file's folder.", {
        type: "string",
        pattern: "^[^!]",
      }),
    },
  });
}
