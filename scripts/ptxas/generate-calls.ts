import type { Toolkit } from "../../src/targets/toolkits.js";
import { Random } from "../../test/support/random.js";
import type { Case } from "./generate.js";

// Modules with one call, or with a few variables. Most are legal, or wrong in one place.

const SCALARS = "b8 b16 b32 b64 u16 u32 s32 u64 s64 f16 f32 f64".split(" ");
const CONSTANTS = ["1", "-7", "0x10", "(2+3)*4", "WARP_SZ", "1.5", "0f3F800000", "-2.0"];

interface Slot {
  readonly space: string;
  readonly type: string;
  readonly align: number | undefined;
  readonly length: number | undefined;
}

function moduleOf({ isa }: Toolkit, text: string): Case {
  return { ptx: `.version ${isa}\n.target sm_80\n.address_size 64\n${text}\n`, arch: "sm_80" };
}

function declare({ space, type, align, length }: Slot, name: string): string {
  const brackets = length === undefined ? "" : `[${length || ""}]`;
  return `.${space} ${align ? `.align ${align} ` : ""}.${type} ${name}${brackets}`;
}

export function generateCall(seed: number, toolkit: Toolkit): Case {
  const random = new Random(seed);
  const slot = (): Slot => {
    const length = random.chance(0.35) ? random.pick([1, 2, 4, 8, 16]) : undefined;
    const space = length || random.chance(0.8) ? "param" : "reg";
    const align = random.chance(length ? 0.7 : 0.05) ? random.pick([1, 4, 8, 16]) : undefined;
    return { space, type: random.pick(SCALARS), align, length };
  };
  const some = (most: number): Slot[] => random.several(0, most, slot);
  const [returns, params] = [some(1), some(3)];
  const list = (slots: readonly Slot[], name: (index: number) => string): string =>
    `(${slots.map((each, index) => declare(each, name(index))).join(", ")})`;
  const header = (name: string): string =>
    `${list(returns, () => "r")} ${name}${list(params, (index) => `a${index}`)}`;

  const declarations: string[] = [];
  const operand = (formal: Slot, others: readonly string[]): string => {
    if (random.chance(0.15)) return random.pick(others);
    const key = random.chance(0.3) && random.pick(["space", "type", "align", "length"] as const);
    const actual = key ? { ...formal, [key]: slot()[key] } : formal;
    const name = `x${declarations.length}`;
    const text = `${declare(actual.length ? { ...actual, space: "param" } : actual, name)};`;
    declarations.push(random.chance(0.03) ? `{ ${text} }` : text);
    return name;
  };
  const results = returns.map((formal) => operand(formal, ["_", "_", "own", "%r1"]));
  const args = params.map((formal) => operand(formal, [...CONSTANTS, "own", "%r1", "%r2", "g"]));
  if (random.chance(0.05)) args.splice(0, 1, ...random.pick([[], ["1", "1"]]));
  const through = random.pick(["", "", "", "shape", "list", "table"]);
  const target = random.chance(0.05)
    ? random.pick(["k", "later", "g", "%fp", "f"])
    : through
      ? "%fp"
      : random.pick(["f", "alias"]);
  const call = [results.length > 0 && `(${results.join()})`, target, `(${args.join()})`, through];
  const gap = random.pick([" ", "\n", " /* call x; */ "]);
  return moduleOf(
    toolkit,
    `.global .b32 g;
.func ${header("f")} { ret; }
.func ${header("alias")};
.alias alias, f;
.global .u64 table[2] = {f, f};
.visible .entry k(.param .b32 own) {
.reg .b32 %r<2>; .reg .b64 %fp; .reg .pred %p;
shape: .callprototype ${header("_")};
list: .calltargets f;
{ ${declarations.join("\n")}
${random.pick(["", "@%p ", "L: "])}call${random.pick(["", ".uni"])} ${call.filter(Boolean).join(`,${gap}`)};
} ret; }
.func later() { ret; }`,
  );
}

export function generateVariables(seed: number, toolkit: Toolkit): Case {
  const random = new Random(seed);
  const rarely = (...words: string[]): string => (random.chance(0.08) ? random.pick(words) : "");
  const variable = (): string => {
    const type = rarely("pred", "texref", "b128", "f16x2", "e4m3") || random.pick(SCALARS);
    const [name, vector] = [
      rarely("v0", "v<2>") || random.pick("u v w x y z".split(" ")),
      rarely("2", "4"),
    ];
    const lengths = Array.from({ length: random.pick([0, 0, 1, 1, 2]) }, () =>
      random.between(0, 3),
    );
    const value = (levels: readonly number[]): string => {
      if (levels.length === 0 || random.chance(0.02)) {
        const odd = rarely(...CONSTANTS, "f", "g", "generic(g)+4", "0xFF00(g)", "nothing");
        return odd || (type.startsWith("f") ? "1.0" : "1");
      }
      const count = (levels[0] || 2) + (random.chance(0.1) ? random.pick([-1, 1]) : 0);
      return `{${Array.from({ length: count }, () => value(levels.slice(1))).join(", ")}}`;
    };
    return [
      random.pick(["", "", ".visible", ".extern", ".weak", rarely(".common")]),
      rarely(".local", ".reg", ".param") ||
        random.pick([".global", ".global", ".const", ".shared"]),
      rarely(".attribute(.managed)"),
      rarely(".align 3", ".align 16", ".align 0", ".align 256"),
      vector && `.v${vector}`,
      `.${type} ${name}${lengths.map((length) => `[${length || ""}]`).join("")}`,
      random.chance(0.4) ? `= ${value(vector ? [...lengths, Number(vector)] : lengths)};` : ";",
    ].join(" ");
  };
  const variables = random.several(1, 2, variable).join("\n");
  return moduleOf(
    toolkit,
    `.global .b32 g;\n.func f() { ret; }\n${variables}\n.entry k() { ret; }`,
  );
}
