import { isRecord, requireArgument, requireString, type Some } from "../text/argument.js";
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
  if (/[,\n]/.test(text)) {
    const [first, ...others] = allGpus(text);
    if (others.every(({ sm }) => sm === first!.sm)) return first!;
    throw new UsageError(`${quote(text)} names several GPUs, and only one can be used here.`);
  }
  const number = /^(?:sm_?)?(?:(\d{1,2})\.(\d+)|(\d{1,2})(\d))[af]?$/i.exec(text);
  if (number) return gpuWith(Number(number[1] ?? number[3]), Number(number[2] ?? number[4]));
  const sm = smOfProduct(text);
  if (sm !== undefined) return { ...gpuAt(sm)!, given: printable(text) };
  throw new UsageError(
    `unknown or ambiguous GPU ${quote(gpu)}. The nearest are ${listed(nearestProducts(text, 3))}. A capability such as 9.0 works too: \`nvidia-smi --query-gpu=compute_cap --format=csv\` prints it.`,
  );
}

/** As `toGpu`, and a string may also be a list, such as `A100,H100`, or several lines. */
export function allGpus(gpu: Some<Target | string>): Gpu[] {
  return [gpu === undefined ? [] : gpu].flat().flatMap((each) =>
    typeof each === "string" && /\S/.test(each)
      ? each
          .split("\n")
          .filter((line) => /\S/.test(line))
          .flatMap(gpusOfLine)
      : toGpu(each),
  );
}

const DRIVER_FIELD = /^(?:r\d{3}|[3-9]\d\d(?:\.\d+){0,2})$/i;
/** What else `nvidia-smi --query-gpu` prints: an index, an id, a figure with its unit, or `[N/A]`. */
const OTHER_FIELD =
  /^(?:\d|GPU-[\da-f-]+|\w{4,8}:\w\w:\w\w\.\d|[\d.]+ (?:MiB|W|%|MHz)|P\d|\[N\/A\]|)$/;

/** A list of GPUs, or `Tesla T4, 535.104.05, 7.5` in any order. A driver is for all of them. */
function gpusOfLine(line: string): Gpu[] {
  if (!line.includes(",")) return [toGpu(line)];
  const all = line.split(",").map((field) => field.trim());
  const [driver, ...otherDrivers] = new Set(all.filter((field) => DRIVER_FIELD.test(field)));
  const fields = all.filter((field) => !DRIVER_FIELD.test(field) && !OTHER_FIELD.test(field));
  if (fields.length === 0 || otherDrivers.length > 0) {
    throw new UsageError(
      `${quote(line.trim())} has ${fields.length === 0 ? "no GPU" : "two drivers"}. Write it as in "Tesla T4, 535.104.05".`,
    );
  }
  const capability = fields.find((field) => /^\d{1,2}\.\d$/.test(field));
  const name = fields.find((field) => /^[a-z]/i.test(field) && !/^sm_?\d/i.test(field));
  const sm = name === undefined ? undefined : smOfProduct(name);
  // The capability decides for a product that is not known here, and on a line with a driver.
  const isOne =
    fields.length === 2 &&
    capability &&
    name &&
    (driver !== undefined || (sm ?? toGpu(capability).sm) === toGpu(capability).sm);
  const gpus = isOne
    ? [{ ...toGpu(capability), given: printable(name) }]
    : fields.map((field) => toGpu(field));
  return gpus.map((gpu) => ({ ...gpu, ...(driver && { driver }) }));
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
