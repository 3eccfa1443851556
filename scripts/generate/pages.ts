import { DIRECTIVES } from "../../grammar/keywords.js";
import { inModule, type RuleInfo } from "../../src/lint/rule.js";
import { isConfigurable, ruleNamed, RULES } from "../../src/lint/rules.js";
import { allRules } from "../../src/queries/explain.js";
import { describeLimit, exampleFlags, exampleLines } from "../../src/report/explain.js";
import { SUFFIX_KINDS } from "../../src/syntax/directive.js";
import { ARCHITECTURES } from "../../src/targets/architectures.js";
import { driversOf } from "../../src/targets/drivers.js";
import { DIRECTIVE_GATES, FEATURE_GATES, type Gate } from "../../src/targets/feature-gates.js";
import { PRODUCTS } from "../../src/targets/gpu-names.js";
import { capabilityOf, type Gpu, gpuAt, GPUS } from "../../src/targets/gpus.js";
import { ISAS, releaseOf } from "../../src/targets/toolkits.js";
import { groupBy } from "../../src/text/group.js";

// The parts of the docs that are read from the code's own tables.

function markdownTable(
  titles: readonly string[],
  rows: readonly (readonly (string | number | undefined)[])[],
): string {
  return [titles, titles.map(() => "---"), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell ?? "").join(" | ")} |`)
    .join("\n");
}

function code(text: string): string {
  return `\`${text}\``;
}

export function rulesPart(): string {
  const example = (title: string, text: RuleInfo["valid"]): string[] => {
    const source = text && exampleLines(text).join("\n").replaceAll(inModule(""), "");
    return source
      ? [source.includes("\n") ? `// ${title}\n${source}` : `${source} // ${title}`]
      : [];
  };
  const rules = allRules().filter(({ id }) => isConfigurable(ruleNamed(id)));

  const entryOf = (rule: RuleInfo): string[] => {
    const flags = exampleFlags(rule).trim();
    const examples = [
      ...example(flags ? `Invalid with ${flags}` : "Invalid", rule.invalid),
      ...example("Valid", rule.valid),
    ];
    return [
      `**${code(rule.id)}** ${rule.severity === "error" ? "" : `(by default: ${rule.severity}) `}${rule.summary} ${rule.explanation}${rule.limit ? ` ${describeLimit(rule)}` : ""}`,
      ...(examples.length > 0 ? [`\`\`\`ptx\n${examples.join("\n")}\n\`\`\``] : []),
    ];
  };
  return [...groupBy(rules, ({ id }) => id.split("/")[0])]
    .flatMap(([group, own]) => [`## ${group}`, ...own.flatMap(entryOf)])
    .join("\n\n");
}

export function directivesPart(): string {
  const gate = ({ isa, sm }: Gate): string[] => [isa, sm ? `sm_${sm}` : "any"];
  const directives = SUFFIX_KINDS.map((kind) => {
    const { keyword, operands } = DIRECTIVES[kind];
    return [
      code(keyword),
      code(kind),
      operands,
      DIRECTIVE_GATES[kind].on.join(", "),
      ...gate(DIRECTIVE_GATES[kind]),
    ];
  });
  const features = Object.entries(FEATURE_GATES).map(([name, needs]) => [
    name.startsWith(".") ? code(name) : name,
    ...gate(needs),
  ]);
  return [
    markdownTable(["Directive", "Kind", "Operands", "On", "ISA", "Target"], directives),
    "## Other gated features",
    markdownTable(["Feature", "ISA", "Target"], features),
  ].join("\n\n");
}

export function gpusPart(): string {
  const gpus = GPUS.map(({ sm, generation, names, limits }) => [
    capabilityOf(sm),
    generation,
    names.slice(0, 3).join(", "),
    limits?.threads,
    limits?.blocks,
    limits?.sharedKiB?.perSm,
    limits?.sharedKiB?.perBlock,
    driverRange(gpuAt(sm)!),
  ]);
  const isas = ISAS.map(([isa]) => {
    const { cuda, driver } = releaseOf(isa)!;
    const targets = [...ARCHITECTURES]
      .filter(([, { firstIsa }]) => firstIsa === isa)
      .map(([name]) => name);
    return [isa, cuda, driver && `r${driver}`, targets.join(", ")];
  });
  return [
    markdownTable(
      [
        "Capability",
        "Generation",
        "Such as",
        "Threads / SM",
        "Blocks / SM",
        "Shared KiB / SM",
        "Shared KiB / block",
        "Drivers",
      ],
      gpus,
    ),
    "## Product names",
    [...PRODUCTS].map(([sm, names]) => `- **${capabilityOf(sm)}**: ${names.join(", ")}`).join("\n"),
    "## ISAs, toolkits and drivers",
    markdownTable(["ISA", "First toolkit", "First driver", "New targets"], isas),
  ].join("\n\n");
}

function driverRange(gpu: Gpu): string {
  const { first, last } = driversOf(gpu);
  return [first && `from r${first}`, last < Infinity && `up to r${last}`]
    .filter(Boolean)
    .join(", ");
}

export function launchPart(): string {
  const BASES = { GPU: "confirmed on a GPU", manual: "NVIDIA's manual", ptxas: "ptxas" };
  return markdownTable(
    ["Id", "Severity", "Rule", "Source"],
    RULES.filter((rule) => rule.checkLaunch).map(({ id, severity, summary, basis }) => [
      code(id),
      severity,
      summary,
      basis && BASES[basis],
    ]),
  );
}
