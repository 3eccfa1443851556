import { DIRECTIVES, OPAQUE_TYPES, STATE_SPACES, TYPE_BYTES } from "../../grammar/keywords.js";
import { FUNC_ORDER, SUFFIX_KINDS, type DirectiveKind } from "../../src/syntax/directive.js";
import { compareVersions } from "../../src/syntax/version.js";
import { ARCHITECTURES, targetMismatch } from "../../src/targets/architectures.js";
import { DIRECTIVE_GATES, FEATURE_GATES, type Gate } from "../../src/targets/feature-gates.js";
import { GpuArch } from "../../src/targets/gpu-arch.js";
import { archsOf, ISAS, type Toolkit } from "../../src/targets/toolkits.js";
import { Random } from "../../test/support/random.js";

export interface Case {
  readonly ptx: string;
  readonly arch: string;
}

const BODY = "{ret;}";
const NUMBER_TYPES = ["b8", "b16", "b32", "b64", "u32", "u64", "s32", "s64", "f16", "f32", "f64"];

/**
 * A small module that is mostly legal, with values near the limits and now and then one thing
 * wrong.
 */
export function generateCase(seed: number, toolkit: Toolkit): Case {
  return new CaseWriter(new Random(seed), toolkit).write();
}

class CaseWriter {
  private readonly random: Random;
  private readonly toolkit: Toolkit;
  /**
   * How often a choice is a wild one. Many cases have none, so that their cubins can be compared.
   */
  private readonly wildness: number;
  private isa = "";
  private sm = 0;

  constructor(random: Random, toolkit: Toolkit) {
    this.random = random;
    this.toolkit = toolkit;
    this.wildness = random.pick([0, 0, 0.02, 0.05, 0.1]);
  }

  write(): Case {
    const { random } = this;
    const arch = random.pick(archsOf(this.toolkit));
    const preamble = this.preamble(arch);
    const kernel = (): string[] => this.kernel();
    const form = random.pick<() => string[]>([
      kernel,
      kernel,
      kernel,
      () => this.func(),
      () => this.redeclared(),
      () => this.aliased(),
    ]);
    const statements = [preamble, ...form()];
    if (this.wild()) {
      statements.splice(
        random.between(1, statements.length),
        0,
        random.pick([this.pragma(), ".global .u32 f ;", ".weak .global .u32 g ;"]),
      );
    }
    const words = statements.join(" \n ").split(" ").filter(Boolean);
    if (this.wildness > 0 && random.chance(0.2)) this.disturb(words);
    return { ptx: `${words.join(" ").replaceAll("~", " ")}\n`, arch: arch.toNvccArch() };
  }

  private wild(): boolean {
    return this.random.chance(this.wildness);
  }

  private either<T>(usual: readonly T[], wild: readonly T[]): T {
    return this.random.pick(this.wild() ? wild : usual);
  }

  private has({ isa, sm = 0 }: Gate): boolean {
    return this.wild() || (compareVersions(isa, this.isa) <= 0 && sm <= this.sm);
  }

  private preamble(arch: GpuArch): string {
    const { random } = this;
    const all = [...ARCHITECTURES.values()].filter(
      ({ firstIsa }) => compareVersions(firstIsa, this.toolkit.isa) <= 0,
    );
    const reaching = all.filter((row) => !targetMismatch(row.arch, arch));
    const target = this.either(random.chance(0.6) ? reaching.slice(-2) : reaching, all);
    const isas = ISAS.map(([isa]) => isa);
    const fitting = isas.filter(
      (isa) =>
        compareVersions(isa, target.firstIsa) >= 0 && compareVersions(isa, this.toolkit.isa) <= 0,
    );
    this.isa = this.either(random.chance(0.5) ? fitting.slice(-1) : fitting, [...isas, "7.9"]);
    this.sm = target.arch.base;
    const option = this.either(
      ["", "", "", "texmode_independent"],
      ["debug", "map_f64_to_f32", "texmode_unified", "sm_75", "sm_12"],
    );
    const addressSize =
      this.has(FEATURE_GATES[".address_size"]) && random.chance(0.9)
        ? `.address_size ${this.either([64], [32, 16])}`
        : "";
    return `.version~${this.isa} \n .target ${this.either(["sm"], ["compute"])}_${target.arch.toString()} ${option && `, ${option}`} \n ${addressSize}`;
  }

  private kernel(): string[] {
    return [
      `${this.linkage()} .entry ${this.either(["k"], ["%tid", "A7", "$k", "_"])} ${this.params("entry")} ${this.directives("entry")} ${this.either([BODY], [";"])}`,
    ];
  }

  private func(): string[] {
    const defined = this.random.chance(0.6);
    return [
      `${defined ? this.linkage() : this.either([".extern"], [""])} ${this.funcHeader(defined)("f")} ${defined ? BODY : this.random.pick([";", ""])}`,
    ];
  }

  private redeclared(): string[] {
    const linkage = this.linkage();
    const params = this.params("entry");
    const header = this.random.chance(0.7)
      ? this.funcHeader(false)
      : (name: string): string => `.entry ${name} ${params}`;
    const declaration = (end: string): string =>
      `${this.wild() ? this.linkage() : linkage} ${(this.wild() ? this.funcHeader(false) : header)("f")} ${end}`;
    return [
      ...this.random.several(1, 2, () => declaration(this.either([";"], [BODY]))),
      declaration(this.either([BODY], [";"])),
    ];
  }

  private aliased(): string[] {
    if (!this.has(FEATURE_GATES[".alias"])) return this.func();
    const header = this.funcHeader(false);
    const statements = [
      `${this.either(["", ".visible"], [".weak", ".extern"])} ${header("f")} ${this.either([BODY], [";"])}`,
      `${this.random.pick(["", ".visible", ".weak", ".extern"])} ${(this.wild() ? this.funcHeader(false) : header)("g")} ${this.either([";"], [BODY])}`,
      `.alias ${this.either(["g , f"], ["f , g", "g , g", "g , h", "g , f ; .alias g , f"])} ;`,
    ];
    return this.wild() ? statements.reverse() : statements;
  }

  private linkage(): string {
    const usual = this.has(FEATURE_GATES[".weak"]) ? ["", ".visible", ".weak"] : ["", ".visible"];
    return this.either(usual, [".extern", ".weak .extern", ".hidden", ".visible .weak", ".common"]);
  }

  private funcHeader(defined: boolean): (name: string) => string {
    const attribute = this.either(
      [""],
      [".attribute ( .unified ( 1 , 2 ) )", ".attribute ( .managed )"],
    );
    const returns = this.random.chance(0.5)
      ? ""
      : `( ${this.random.several(1, this.either([1], [2]), (index) => this.param("func", `r${index}`)).join(" , ")} )`;
    const rest = `${this.params("func")} ${this.directives(defined ? "func" : "func prototype")}`;
    return (name) => `.func ${attribute} ${returns} ${name} ${rest}`;
  }

  private params(kind: "entry" | "func"): string {
    const most = kind === "func" || this.has(FEATURE_GATES["a kernel parameter list"]) ? 4 : 0;
    return `( ${this.random.several(0, most, (index) => this.param(kind, this.either([`p${index}`], ["p0", "r0", "_"]))).join(" , ")} )`;
  }

  private param(kind: "entry" | "func", name: string): string {
    const { random } = this;
    const isKernel = kind === "entry";
    const usualSpaces = isKernel
      ? [".param"]
      : this.has(FEATURE_GATES["a `.param` on a `.func`"])
        ? [".param", ".reg"]
        : [".reg"];
    const space = this.either(usualSpaces, ["", ...STATE_SPACES.map((word) => `.${word}`)]);
    const isArray = space === ".reg" ? this.wild() : random.chance(0.35);
    const types = isKernel ? [...NUMBER_TYPES, "u8", "s16"] : NUMBER_TYPES;
    const align = (): string =>
      `.align ${this.integer(this.either([1, 2, 4, 8, 16, 32, 64, 128], [0, 3, 24, 256, 1024]))}`;
    const pointer =
      (isKernel && random.chance(0.2) && this.has(FEATURE_GATES[".ptr"])) || this.wild();
    const lengths = random.chance(0.9)
      ? [random.between(1, 40)]
      : [256, 257, 1088, 1089, 4352, 4353, 8191, 32_764, 32_765];
    return [
      ((isKernel && random.chance(0.05) && this.has(FEATURE_GATES[".hidden"])) ||
        random.chance(this.wildness / 4)) &&
        ".hidden",
      this.wild() && align(),
      space,
      random.chance(isArray ? 0.7 : 0.1) && align(),
      (isArray || space === ".reg" ? random.chance(0.1) : this.wild()) &&
        random.pick([".v2", ".v4"]),
      `.${this.either(types, [...Object.keys(TYPE_BYTES), ...OPAQUE_TYPES, "b128", "f16x2", "pred", "bf16"])}`,
      pointer &&
        `${this.either([".ptr"], [""])} ${this.either(["", ".global", ".shared", ".const", ".local"], [".texref", ".samplerref", ".param"])} ${random.chance(0.5) ? align() : ""}`,
      name,
      isArray && `[ ${this.wild() ? random.pick(["", "0"]) : this.integer(random.pick(lengths))} ]`,
    ]
      .filter(Boolean)
      .join(" ");
  }

  private directives(place: "entry" | "func" | "func prototype"): string {
    const { random } = this;
    const fitting = SUFFIX_KINDS.filter(
      (kind) => DIRECTIVE_GATES[kind].on.includes(place) && this.has(DIRECTIVE_GATES[kind]),
    );
    const kinds = fitting.filter((kind) => random.chance(ODDS[kind] ?? 0.15));
    if (this.wild()) kinds.push(random.pick(SUFFIX_KINDS));
    if (this.wild() && kinds.length > 0) kinds.push(random.pick(kinds));
    const ordered =
      place === "entry" || this.wild()
        ? kinds.sort(() => random.next() - 0.5)
        : kinds.sort((a, b) => (FUNC_ORDER[a] ?? 0) - (FUNC_ORDER[b] ?? 0));
    return ordered.map((kind) => this.directive(kind)).join(" ");
  }

  private directive(kind: keyof typeof DIRECTIVES): string {
    const { random } = this;
    const { keyword, operands } = DIRECTIVES[kind];
    const value = (usual: readonly number[]): string =>
      this.integer(this.either(usual, [0, 1, 2, 237, 240, 255, 256, 2 ** 32]));
    switch (operands) {
      case "none":
        return keyword;
      case "optional dims":
        return `${keyword} ${this.either([""], ["2"])}`;
      case "strings":
        return this.pragma();
      case "strings or values":
        return `${keyword} ${this.either(['"ptx"', '"CUDA~C++"', "4", '3 , "optix"', "10"], ['"c"', "11"])}`;
      case "dims": {
        const first =
          kind === "ReqNctaPerCluster"
            ? [1, 2, 4, 9, 17]
            : [random.between(1, 1100), 32 * random.between(1, 66), 64, 128, 256];
        return `${keyword} ${[value(first), ...random.several(0, 2, () => value([1, 1, 1, 2, 3]))].join(" , ")}`;
      }
      case "value":
        return `${keyword} ${value([random.between(1, random.pick(VALUE_RANGES[kind] ?? [16]))])}`;
    }
  }

  private pragma(): string {
    const wild = [
      '"unroll"',
      '""',
      '"used_bytes_mask~3"',
      '"frequency"',
      '"enable_smem_spilling"',
      '"mma_throughput"',
      '"nounroll" , "x"',
    ];
    return `.pragma ${this.random.pick(this.wildness > 0 && this.random.chance(0.4) ? wild : ['"nounroll"'])} ;`;
  }

  private integer(value: number): string {
    return this.random.chance(0.85)
      ? String(value)
      : this.random.pick([
          `0x${value.toString(16)}`,
          `0${value.toString(8)}`,
          `0b${value.toString(2)}`,
          `${value}U`,
        ]);
  }

  /** Drops, doubles, swaps or glues words, to try the grammar. */
  private disturb(words: string[]): void {
    const at = this.random.between(0, words.length - 2);
    const [a = "", b = ""] = words.slice(at);
    words.splice(
      at,
      2,
      ...this.random.pick([
        [b],
        [a, a, b],
        [b, a],
        [a + b],
        [a + b],
        [a, "/**/", b],
        [a, this.random.pick(words), b],
      ]),
    );
  }
}

const ODDS: Partial<Record<DirectiveKind, number>> = {
  MaxNTid: 0.45,
  ReqNTid: 0.25,
  MinNCtaPerSm: 0.45,
  MaxNReg: 0.35,
  MaxNCtaPerSm: 0.04,
  BlocksAreClusters: 0.05,
  AbiPreserve: 0.3,
  AbiPreserveControl: 0.3,
};

const VALUE_RANGES: Partial<Record<DirectiveKind, readonly number[]>> = {
  MinNCtaPerSm: [4, 12, 34],
  MaxNReg: [32, 270],
  LocalMaxNReg: [32, 270],
  AbiPreserve: [16, 242],
  AbiPreserveControl: [13],
};
