import { targetMismatch } from "../../src/targets/architectures.js";
import { archsOf, type Toolkit } from "../../src/targets/toolkits.js";
import { Random } from "../../test/support/random.js";

export interface LinkCase {
  readonly modules: readonly string[];
  readonly arch: string;
}

/** Parameters with `#` for the name. Those in one row are likely to be mistaken for each other. */
const SLOTS = [
  ["b32", "u32", "s32", "f32", "b64", "u64", "f64"].map((type) => `.param .${type} #`),
  ["b8", "b16", "f16", "b32", "b64", "b128"].map((type) => `.param .${type} #`),
  [".param .b32 #", ".reg .b32 #", ".reg .f32 #", ".reg .u32 #", ".reg .b64 #", ".param .f64 #"],
  [".reg .b8 #", ".reg .b16 #", ".reg .f16 #", ".reg .f16x2 #", ".reg .b32 #", ".reg .f32 #"],
  [".b8 #[16]", ".b32 #[4]", ".f32 #[4]", ".b64 #[2]", ".b8 #[12]", ".b128 #"].map(inParam),
  [".b8 #[4]", ".b32 #[1]", ".f32 #[1]", ".b32 #", ".align 4 .b8 #[4]", ".align 8 .b32 #"].map(
    inParam,
  ),
  [".align 4 .b8 #[16]", ".align 8 .b8 #[16]", ".align 16 .b8 #[16]", ".b8 #[]"].map(inParam),
  [".align 4 .b8 #[128]", ".align 16 .b8 #[128]", ".b8 #[400]", ".align 8 .b8 #[]"].map(inParam),
  [".reg .v2 .b32 #", ".reg .v2 .f32 #", ".reg .b64 #", ".reg .f64 #", ".param .b8 #[8]"],
  [".reg .v4 .b32 #", ".reg .v2 .b64 #", ".reg .b128 #", ".param .b128 #[1]", ".param .b8 #[16]"],
];
const SHAPES = [
  ".b32 #",
  ".f32 #",
  ".b64 #",
  ".b8 #[4]",
  ".b32 #[2]",
  ".v2 .b32 #",
  ".b32 #[2][2]",
  ".align 16 .b8 #[16]",
  ".b8 #[40000]",
];
const SPACES = ["global", "global", "const", "shared"];
const SUPPLIED = [
  "vprintf",
  "malloc",
  "free",
  "__assertfail",
  "printf",
  "__nv_sinf",
  "cudaMalloc",
  "cudaGraphLaunch",
  "cnpGetDevice",
  "vfprintf",
  "__profile",
  "__cuda_syscall",
];

function inParam(text: string): string {
  return `.param ${text}`;
}

interface Signature {
  readonly returns: readonly string[];
  readonly params: readonly string[];
}

/** What a name is meant to be. Each module has its own, sometimes wrong, idea of it. */
interface Meaning extends Signature {
  readonly name: string;
  readonly kind: "func" | "entry" | "variable";
  readonly space: string;
  readonly shape: string;
}

/** Two to four small modules that share a few names, and now and then disagree on one. */
export function generateLink(seed: number, toolkit: Toolkit): LinkCase {
  const random = new Random(seed);
  const archs = archsOf(toolkit).filter(({ base }) => base >= 75);
  const arch = random.pick(archs);
  const older = archs.filter((target) => !targetMismatch(target, arch));
  const count = random.pick([2, 2, 2, 3, 3, 4]);
  const wildness = random.pick([0.05, 0.15, 0.3]);
  const meanings = random.several(1, 3, (index) => ({
    meaning: meaningOf(random, index),
    owner: random.between(0, count - 1),
  }));
  const modules = Array.from({ length: count }, (_, index) => {
    const writer = new ModuleWriter(random, wildness, index);
    for (const { meaning, owner } of meanings) writer.add(meaning, owner === index);
    const target = random.chance(0.7) ? arch : random.pick(random.chance(0.1) ? archs : older);
    return `.version ${toolkit.isa}\n.target ${target.toNvccArch()}\n.address_size 64\n${writer.finish()}\n`;
  });
  return { modules, arch: arch.toNvccArch() };
}

function meaningOf(random: Random, index: number): Meaning {
  const slot = (): string => random.pick(random.pick(SLOTS));
  const supplied = index === 0 && random.chance(0.08);
  return {
    // `abs` is also an opcode.
    name: supplied
      ? random.pick(SUPPLIED)
      : random.pick([`n${index}`, `_Z2n${index}v`, index === 0 ? "abs" : `n${index}`]),
    kind: supplied
      ? "func"
      : random.pick(["func", "func", "func", "variable", "variable", "entry"]),
    returns: random.chance(0.3) ? [slot()] : [],
    params: random.several(0, 2, slot),
    space: random.pick(SPACES),
    shape: random.pick(SHAPES),
  };
}

class ModuleWriter {
  private readonly random: Random;
  private readonly wildness: number;
  private readonly index: number;
  private readonly lines: string[] = [];
  /** What is declared so far, and so can be used. */
  private readonly known: Meaning[] = [];

  constructor(random: Random, wildness: number, index: number) {
    this.random = random;
    this.wildness = wildness;
    this.index = index;
  }

  add(meant: Meaning, owns: boolean): void {
    const { random } = this;
    const defined = owns
      ? !this.wild() && (!SUPPLIED.includes(meant.name) || random.chance(0.3))
      : random.chance(0.25);
    if (!defined && random.chance(0.15)) return;
    const meaning = this.varied(meant);
    const common =
      meaning.kind === "variable" && meaning.space === "global" ? [".common", ".common"] : [];
    const others = [".weak", ".weak", "", ...common];
    const linkage = !defined
      ? ".extern"
      : random.pick(owns || this.wild() ? [".visible", ".visible", ".visible", ...others] : others);
    if (meaning.kind === "variable") this.variable(meaning, linkage);
    else this.callable(meaning, linkage);
    this.known.push(meaning);
  }

  /** Adds the code that uses the names: kernels, and functions that nothing calls. */
  finish(): string {
    const { random, lines, index } = this;
    const plain = { returns: [], params: [], space: "global", shape: ".u64 #" };
    if (random.chance(0.25) && this.known.length > 0) {
      const linkage = random.pick(["", ".visible", ".weak"]);
      const space = random.pick(["global", "const"]);
      lines.push(`${linkage} .${space} .u64 table${index}[1] = {${this.address()}};`);
      this.known.push({ ...plain, name: `table${index}`, kind: "variable", space });
    }
    if (random.chance(0.35)) {
      lines.push(`${random.pick(["", ".visible", ".weak"])} .func helper${index}() ${this.body()}`);
      this.known.push({ ...plain, name: `helper${index}`, kind: "func" });
    }
    if (random.chance(0.7)) {
      const linkage = random.pick([".visible", ".visible", ".weak", ""]);
      lines.push(`${linkage} .entry kernel${index}() ${this.body()}`);
    }
    return lines.map((line) => line.trim()).join("\n");
  }

  private wild(): boolean {
    return this.random.chance(this.wildness);
  }

  private varied(meaning: Meaning): Meaning {
    const { random } = this;
    const similar = (slot: string): string =>
      this.wild() ? random.pick(random.pick(SLOTS.filter((row) => row.includes(slot)))) : slot;
    const rarely = (): boolean => this.wild() && random.chance(0.3);
    const kind =
      rarely() && !SUPPLIED.includes(meaning.name)
        ? random.pick(["func", "entry", "variable"] as const)
        : meaning.kind;
    const returns = rarely() ? [] : meaning.returns.map(similar);
    const params = meaning.params.slice(rarely() ? 1 : 0).map(similar);
    const sized = (slot: string): string => slot.replace("[]", "[8]");
    return {
      name: meaning.name,
      kind,
      // ptxas can crash on a call that returns hundreds of bytes.
      returns: kind === "func" ? returns.map((slot) => sized(slot).replace("[400]", "[24]")) : [],
      // A kernel has neither of the two, and only a last array may be unsized.
      params:
        kind === "entry"
          ? params.filter((slot) => !/\.reg|\[]/.test(slot))
          : params.map((slot, at) => (at < params.length - 1 ? sized(slot) : slot)),
      space: rarely() ? random.pick(SPACES) : meaning.space,
      shape: this.wild() ? random.pick(SHAPES) : meaning.shape,
    };
  }

  private variable({ name, space, shape }: Meaning, linkage: string): void {
    const { random } = this;
    let text = shape;
    if (linkage === ".extern") {
      if (random.chance(0.25)) text = ".b8 #[]";
    } else if (linkage !== ".common" && space !== "shared" && random.chance(0.4)) {
      const value = random.between(0, 2);
      if (shape === ".b64 #") text = `.u64 # = ${this.known.length > 0 ? this.address() : value}`;
      if (shape === ".b32 #") text += ` = ${value}`;
      if (/#\[[24]]$/.test(shape)) {
        text = random.pick([`${shape} = {${value}}`, `.b32 #[] = {${value}, 1}`]);
      }
    }
    const managed = space === "global" && random.chance(0.05) ? ".attribute(.managed) " : "";
    this.lines.push(`${linkage} .${space} ${managed}${text.replace("#", name)};`);
  }

  private callable(meaning: Meaning, linkage: string): void {
    const { random, lines } = this;
    const { kind, name, returns, params } = meaning;
    const noreturn = kind === "func" && returns.length === 0 && random.chance(0.08);
    const header = (word: string): string =>
      `.${kind} ${returns.length > 0 ? `(${named(returns, "r").join()}) ` : ""}${word}(${named(params, "p").join(", ")})${noreturn ? " .noreturn" : ""}`;
    if (linkage === ".extern") {
      lines.push(`.extern ${header(name)};`);
    } else if (kind === "func" && random.chance(0.12)) {
      const real = `real${this.index}_${name}`;
      lines.push(`${random.pick(["", ".visible"])} ${header(real)} ${this.body()}`);
      lines.push(`${linkage} ${header(name)};`, `.alias ${name}, ${real};`);
    } else {
      if (random.chance(0.1)) lines.push(`${linkage} ${header(name)};`);
      lines.push(`${linkage} ${header(name)} ${this.body()}`);
    }
  }

  private address(): string {
    const { name, kind, space } = this.random.pick(this.known);
    // ptxas refuses the address of a function that the driver supplies.
    if (kind !== "variable") return SUPPLIED.includes(name) ? "0" : name;
    return space === "shared" ? "0" : this.random.pick([name, `generic(${name})`]);
  }

  private body(): string {
    const { random } = this;
    const uses = this.known.filter(() => random.chance(0.6)).map((used) => this.use(used));
    if (random.chance(0.12)) {
      const use = random.chance(0.8) ? " st.volatile.shared.u8 [tile], 1;" : "";
      uses.push(`.shared .b8 tile[${random.pick([64, 24_576, 30_000])}];${use}`);
    }
    return `{\n${uses.map((use) => `  ${use}\n`).join("")}  ret;\n}`;
  }

  private use(meaning: Meaning): string {
    const { random } = this;
    const { name, kind } = meaning;
    // The store keeps the optimiser from removing the use.
    const stored = (value: string): string =>
      `.reg .b64 %a; mov.u64 %a, ${value}; st.volatile.global.u64 [%a], %a;`;
    if (random.chance(0.15)) {
      return random.pick([
        `// call ${name};`,
        `/* call ${name}; */`,
        `{ .reg .b32 ${name}; mov.b32 ${name}, 0; }`,
        `{ .local .b32 other, ${name}[2]; ${stored(name)} }`,
        `{ .param .b32 ${name}; }`,
        `{ ${name}: }`,
        "{ .reg .b32 %r; abs.s32 %r, %r; }",
      ]);
    }
    if (kind !== "func" || (random.chance(0.25) && !SUPPLIED.includes(name))) {
      return `{ ${stored(name)} }`;
    }
    const [returns, params] = [named(meaning.returns, "x"), named(meaning.params, "y")];
    const declarations = [...returns, ...params].map((slot) => `${slot.replace("[]", "[8]")}; `);
    const args = params.map((_, at) => `y${at}`).join(", ");
    return `{ ${declarations.join("")}call ${returns.length > 0 ? "(x0), " : ""}${name}, (${args}); }`;
  }
}

function named(slots: readonly string[], prefix: string): string[] {
  return slots.map((slot, at) => slot.replace("#", prefix + at));
}
