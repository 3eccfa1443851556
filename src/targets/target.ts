import { isRecord, requireArgument, requireString } from "../text/argument.js";
import { listed, printable, quote } from "../text/phrase.js";
import { UsageError } from "../text/usage-error.js";
import { nearestProducts, smOfProduct } from "./gpu-names.js";
import { describeGpu, gpuAt, GPUS, type Gpu } from "./gpus.js";

export interface ComputeCapability {
  readonly major: number;
  readonly minor: number;
}

/** A device, known by its compute capability. */
export class Target {
  readonly capability: ComputeCapability;

  /** Throws a UsageError unless a GPU has that capability. */
  constructor(capability: ComputeCapability) {
    const valid =
      isRecord(capability) &&
      typeof capability.major === "number" &&
      typeof capability.minor === "number";
    requireArgument(valid, "capability", "two numbers, such as { major: 9, minor: 0 }", capability);
    const { major, minor } = capability;
    gpuWith(major, minor);
    this.capability = { major, minor };
  }

  /** Reads `9.0`, `sm_90` or a name as `nvidia-smi` prints it. Throws a UsageError if unknown. */
  static parse(text: string): Target {
    requireString("text", text);
    return targetFor(toGpu(text));
  }

  static from(major: number, minor: number): Target {
    return new Target({ major, minor });
  }

  /** `sm_90` */
  targetCpu(): string {
    return `sm_${toGpu(this).sm}`;
  }
}

export function targetFor({ sm }: Gpu): Target {
  return Target.from(Math.floor(sm / 10), sm % 10);
}

/** Takes `90`, `9.0`, `sm_90`, `H100` or a line of `nvidia-smi`. Throws a UsageError if unknown. */
export function toGpu(gpu: Target | string, argument = "gpu"): Gpu {
  if (typeof gpu !== "string") {
    // By its shape, so that a copy made by JSON or by a worker is accepted too.
    const valid = isRecord(gpu) && isRecord(gpu.capability);
    requireArgument(valid, argument, 'a Target, or a string such as "H100" or "9.0"', gpu);
    return gpuWith(gpu.capability.major, gpu.capability.minor);
  }
  const text = gpu.trim();
  if (text.includes(",")) return gpuOfLine(text);
  const number = /^(?:sm_?)?(?:(\d{1,2})\.(\d+)|(\d{1,2})(\d))[af]?$/i.exec(text);
  if (number) return gpuWith(Number(number[1] ?? number[3]), Number(number[2] ?? number[4]));
  const sm = smOfProduct(text);
  if (sm !== undefined) return { ...gpuAt(sm)!, given: printable(text) };
  throw new UsageError(
    `unknown or ambiguous GPU ${quote(gpu)}. The nearest are ${listed(nearestProducts(text, 3))}. A capability such as 9.0 works too: \`nvidia-smi --query-gpu=compute_cap --format=csv\` prints it.`,
  );
}

/** `Tesla T4, 535.104.05, 7.5`, with any other fields and in any order. The capability decides. */
function gpuOfLine(line: string): Gpu {
  const fields = line.split(",").map((field) => field.trim());
  const name = fields.find((field) => /^[a-z]/i.test(field) && !field.startsWith("GPU-"));
  const driver = fields.find((field) => /^\d{3}\.\d+(?:\.\d+)?$/.test(field));
  const gpu = toGpu(fields.find((field) => /^\d{1,2}\.\d$/.test(field)) ?? name ?? fields[0]!);
  return { ...gpu, ...(name && { given: printable(name) }), ...(driver && { driver }) };
}

function gpuWith(major: number, minor: number): Gpu {
  const sm = major * 10 + minor;
  const isDigit = Number.isInteger(minor) && minor >= 0 && minor <= 9;
  const gpu = Number.isInteger(major) && isDigit && gpuAt(sm);
  if (gpu) return gpu;
  const near = GPUS.toSorted((a, b) => Math.abs(a.sm - sm) - Math.abs(b.sm - sm)).slice(0, 2);
  throw new UsageError(
    `no GPU has compute capability ${major}.${minor}. The nearest are ${listed(near.map(describeGpu))}.`,
  );
}
