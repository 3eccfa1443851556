import { archsOf, type Toolkit } from "../../src/targets/toolkits.js";
import { Random } from "../../test/support/random.js";
import type { Case } from "./generate.js";

const TYPES = [".b8", ".b8", ".u16", ".f32", ".f64", ".v2 .f32", ".v4 .b32", ".b128"];
const LENGTHS = ["", "[1]", "[3]", "[20]", "[0x19]", "[2][5]", "[100]", "[257]"];
/** Near the limit of plain code, and those of the `a` targets. */
const LARGE = [24_576, 49_100, 49_152, 49_153, 101_376, 101_377, 232_448, 232_449];

/** A module whose kernels reach `.shared` variables in many ways. */
export function generateShared(seed: number, toolkit: Toolkit): Case {
  const random = new Random(seed);
  const arch = random.pick(archsOf(toolkit).filter(({ base }) => base >= 75)).toNvccArch();
  const target = random.chance(0.7) ? arch : "sm_75";
  const lines = [`.version ${toolkit.isa}\n.target ${target}\n.address_size 64`];

  const variables = random.several(0, 3, (index) => `m${index}`);
  for (const name of variables) {
    lines.push(random.pick(["", "", "", ".visible ", ".weak "]) + declaration(random, name));
  }
  for (const name of random.chance(0.25)
    ? random.several(1, 2, (index) => `dynamic${index}`)
    : []) {
    lines.push(`.extern .shared .align ${random.pick([4, 16, 64, 1024])} .b8 ${name}[];`);
    variables.push(name);
  }
  const functions = random.several(0, 3, (index) => `f${index}`);
  const prototypes = functions.map(
    (name) => `${random.pick(["", "", ".visible ", ".weak "])}.func ${name}()`,
  );
  lines.push(...prototypes.map((prototype) => `${prototype};`));
  const table = functions.length > 0 && random.chance(0.15);
  if (table) lines.push(`.global .u64 table[1] = {${random.pick(functions)}};`);

  const scope = { variables, functions, table };
  const kernels = random.several(1, 2, (index) => `.visible .entry k${index}()`);
  const definitions = [...prototypes, ...kernels].map((header) => ({
    header,
    order: random.next(),
  }));
  for (const { header } of definitions.sort((a, b) => a.order - b.order)) {
    lines.push(`${header}\n{\n  .reg .b64 %a;\n${block(random, scope, 1)}  ret;\n}`);
  }
  return { ptx: `${lines.join("\n")}\n`, arch };
}

interface Scope {
  readonly variables: readonly string[];
  readonly functions: readonly string[];
  readonly table: boolean;
}

function declaration(random: Random, name: string): string {
  if (random.chance(0.03)) return `.shared .b8 ${name}[${random.pick(LARGE)}];`;
  const align = random.chance(0.5) ? `.align ${random.pick([1, 4, 8, 16, 128])} ` : "";
  const second = random.chance(0.08) ? `, ${name}_too${random.pick([...LENGTHS, "<3>"])}` : "";
  return `.shared ${align}${random.pick(TYPES)} ${name}${random.pick(LENGTHS)}${second};`;
}

function block(random: Random, outer: Scope, depth: number): string {
  const { functions, table } = outer;
  const variables = [...outer.variables];
  const declared = new Set<string>();
  const statement = (): string => {
    const choice = random.next();
    if (choice < 0.35) {
      // Names repeat, so that some hide others.
      const name = random.pick(["v0", "v1", "v2", "_Z2v3", "m0"]);
      if (declared.has(name)) return "";
      declared.add(name);
      variables.push(name);
      return declaration(random, name);
    }
    if (choice < 0.45 && depth < 3) {
      return `{\n${block(random, { ...outer, variables }, depth + 1)}${"  ".repeat(depth)}}`;
    }
    if (choice < 0.5) {
      return random.pick([
        "// .shared .b8 gone[64]; }",
        "/* { call f0; st.shared.u8 [m0], 1; v0 */",
        "{ .reg .b32 m1; mov.b32 m1, 0; }",
      ]);
    }
    if (choice < 0.7 && functions.length > 0) {
      const name = random.pick(functions);
      if (random.chance(0.8)) return `call ${name};`;
      const indirect = "{ p: .callprototype _ (); call %a, p; }";
      return random.pick([
        `mov.u64 %a, ${name}; ${indirect}`,
        `mov.u64 %a, ${name}; st.volatile.global.u64 [%a], %a;`,
        `ld.volatile.global.u64 %a, [${table ? "table" : "%a"}]; ${indirect}`,
      ]);
    }
    if (variables.length === 0) return "";
    const name = random.pick(variables);
    return random.pick([
      `st.volatile.shared.u8 [${name}], 1;`,
      `mov.u64 %a, ${name}; st.volatile.shared.u8 [%a], 1;`,
    ]);
  };
  return random
    .several(0, 6, statement)
    .filter(Boolean)
    .map((line) => `${"  ".repeat(depth)}${line}\n`)
    .join("");
}
