import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { ListedKernel } from "../../src/index.js";
import { closure } from "../../src/text/graph.js";

/** What a cubin records of a kernel. */
export interface DumpedKernel extends Pick<
  ListedKernel,
  | "name"
  | "arch"
  | "registers"
  | "sharedBytes"
  | "stackBytes"
  | "codeBytes"
  | "maxntid"
  | "reqntid"
  | "reqnctapercluster"
  | "maxclusterrank"
  | "explicitcluster"
  | "blocksareclusters"
  | "registerBudget"
  | "paramBytes"
> {
  /** 0 also where the toolkit does not record them. */
  readonly spills: number;
  readonly barriers: number;
  /** A texture or sampler reference takes no room, so it has no offset. */
  readonly params: readonly { readonly offset: number | null; readonly size: number }[];
}

export interface Dump {
  readonly cubinKernels: DumpedKernel[];
  ptxKernels: number;
}

/** What `cuobjdump -elf -res-usage -ptx` prints of a file. Throws if it refuses the file. */
export async function dump(file: string): Promise<Dump> {
  const child = spawn("cuobjdump", ["-elf", "-res-usage", "-ptx", file]);
  const closed = once(child, "close");
  let messages = "";
  child.stderr.on("data", (text: Buffer) => (messages += text.toString()));
  const result: Dump = { cubinKernels: [], ptxKernels: 0 };
  let image = new ImageDump();
  const lines = createInterface({ input: child.stdout }).on("line", (line) => {
    if (line.startsWith("Fatbin ")) {
      for (const kernel of image.kernels()) result.cubinKernels.push(kernel);
      image = new ImageDump();
    } else if (/^\s*(?:\.(?:visible|weak)\s+)?\.entry\s/.test(line) && !image.isCubin) {
      result.ptxKernels++;
    } else image.add(line);
  });
  const [[status]] = await Promise.all([closed, once(lines, "close")]);
  for (const kernel of image.kernels()) result.cubinKernels.push(kernel);
  if (status !== 0 && !messages.includes("does not contain device code")) {
    throw new Error(`cuobjdump refuses it: ${messages.trim()}`);
  }
  return result;
}

/** The values of a section's attributes, by name. */
type Attributes = Map<string, string[]>;

/** From sm_90, cuobjdump counts this in the shared memory of a linked cubin. `ptxas -v` does not. */
const RESERVED_SHARED = 1024;

class ImageDump {
  isCubin = false;
  private arch: string | undefined;
  private isLinked = false;
  private readonly codeBytes = new Map<string, number>();
  private readonly codeFlags = new Map<string, number>();
  private readonly entries = new Set<string>();
  private readonly infos = new Map<string, Attributes>();
  private readonly usages = new Map<string, string>();
  private readonly symbols = new Map<number, string>();
  private readonly calls = new Map<number, number[]>();
  private isInDirectCalls = false;
  private info: Attributes | undefined;
  private values: string[] = [];
  private usageOf = "";

  add(line: string): void {
    const words = (): string[] => line.trim().split(/\s+/);
    if (line.startsWith("0x")) return;
    if (line.startsWith("arch = ")) this.arch = words()[2];
    else if (/^64-?bit elf:/i.test(line)) {
      this.isCubin = true;
      this.arch ??= `sm_${/sm=(\w+)/.exec(line)![1]}`;
      this.isLinked = /type=(?:2|ET_EXEC)/.test(line);
    } else if (line.startsWith(".")) {
      this.info = undefined;
      if (line.startsWith(".nv.info")) this.infos.set(line.slice(9), (this.info = new Map()));
    } else if (line.startsWith("\tAttribute:") && this.info) {
      const name = words()[1]!.replace("EIATTR_", "");
      this.info.set(name, (this.values = this.info.get(name) ?? []));
    } else if (line.startsWith("\tValue:") && this.info) this.values.push(line.slice(8).trim());
    else if (line.startsWith("\t\tSpillRefill")) this.values.push(line.trim());
    else if (line.startsWith(" Function ")) this.usageOf = line.slice(10, -1);
    else if (line.startsWith("  REG:")) this.usages.set(this.usageOf, line);
    else if (/^ *[\da-f]+ .* PROGBITS .* \.text\./.test(line)) {
      this.codeBytes.set(words().at(-1)!.slice(6), parseInt(words()[2]!, 16));
      this.codeFlags.set(words().at(-1)!.slice(6), parseInt(words()[6]!, 16));
    } else if (/^ <\d+,-?\d+>/.test(line)) {
      const [caller = 0, callee = 0] = line.match(/-?\d+/g)!.map(Number);
      if (caller === 0) this.isInDirectCalls = callee === -1;
      else if (this.isInDirectCalls) {
        this.calls.set(caller, [...(this.calls.get(caller) ?? []), callee]);
      }
    } else if (/^ *0x[\da-f]+ /.test(line)) {
      const [index, , , info, other, section, name] = words();
      if ((Number(info) & 0xf) === 2 && name) this.symbols.set(Number(index), name);
      const isEntry = (Number(info) & 0xf) === 2 && (Number(other) & 0x10) !== 0;
      if (isEntry && Number(section) !== 0 && name) this.entries.add(name);
    }
  }

  /** With those of the functions that it calls. */
  private spillsOf(kernel: number): number {
    const reached = [...closure([kernel], (caller) => this.calls.get(caller) ?? [])];
    return reached
      .map((index) => this.symbols.get(index)!)
      .filter((name, at) => at === 0 || !this.entries.has(name))
      .flatMap((name) => this.infos.get(name)?.get("ANNOTATIONS") ?? [])
      .filter((value) => value.startsWith("SpillRefill")).length;
  }

  *kernels(): Generator<DumpedKernel> {
    if (!this.isCubin) return;
    const sizes = this.infos.get("")?.get("MIN_STACK_SIZE") ?? [];
    const stacks = new Set(sizes.map((value) => /^function: (.*)\(0x/.exec(value)?.[1]));
    const reserved = this.isLinked && parseInt(this.arch!.slice(3)) >= 90 ? RESERVED_SHARED : 0;
    const indexes = new Map([...this.symbols].map(([index, name]) => [name, index]));
    for (const name of this.entries) {
      const info = this.infos.get(name);
      const usage = this.usages.get(name);
      if (!info || !usage) throw new Error(`cuobjdump says too little of ${name}`);
      const used = (key: string): number => Number(new RegExp(`${key}:(\\d+)`).exec(usage)?.[1]);
      const number = (key: string): number | null =>
        info.has(key) ? Number(info.get(key)![0]) : null;
      const dims = (key: string): DumpedKernel["maxntid"] => {
        const [x, y, z] = info.get(key)?.[0]?.split(" ").map(Number) ?? [];
        return x === undefined ? null : { x, y: y!, z: z! };
      };
      yield {
        name,
        arch: this.arch!,
        registers: used("REG"),
        sharedBytes: used("SHARED") - (used("SHARED") >= reserved ? reserved : 0),
        // `-res-usage` prints 0 for a stack that is not recorded.
        stackBytes: stacks.has(name) && !Number.isNaN(used("STACK")) ? used("STACK") : null,
        codeBytes: this.codeBytes.get(name) ?? null,
        maxntid: dims("MAX_THREADS"),
        reqntid: dims("REQNTID"),
        reqnctapercluster: dims("CTA_PER_CLUSTER"),
        maxclusterrank: number("MAX_CLUSTER_RANK"),
        explicitcluster: info.has("EXPLICIT_CLUSTER"),
        blocksareclusters: info.has("BLOCKS_ARE_CLUSTERS"),
        registerBudget: number("MAXREG_COUNT"),
        paramBytes: number("CBANK_PARAM_SIZE") ?? 0,
        params: parametersOf(info),
        spills: this.spillsOf(indexes.get(name)!),
        // Before ABI version 8, the count is in the flags of the code section.
        barriers: number("NUM_BARRIERS") ?? (this.codeFlags.get(name)! >> 20) & 0x1f,
      };
    }
  }
}

function parametersOf(info: Attributes): DumpedKernel["params"] {
  return [...(info.get("KPARAM_INFO") ?? []), ...(info.get("KPARAM_INFO_V2") ?? [])]
    .map((value) => {
      const field = (key: string): number =>
        Number(new RegExp(`${key}\\s*: (\\w+)`).exec(value)?.[1]);
      return { ordinal: field("Ordinal"), offset: field("Offset"), size: field("Size") };
    })
    .sort((a, b) => a.ordinal - b.ordinal)
    .map(({ offset, size }) => ({ offset: size === 0 ? null : offset, size }));
}
