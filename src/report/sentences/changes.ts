import type {
  Change,
  ChangeKind,
  ParameterField,
  PlacedChange,
  ShapeRule,
} from "../../analysis/diff/kernel-changes.js";
import { showShape } from "../../analysis/kernel/shape.js";
import { describeDestination } from "../../analysis/module/compatibility.js";
import { callOrAlignDifference, describeSignature } from "../../analysis/module/symbols.js";
import type { ListedParameter } from "../../model/kernel.js";
import type { ModuleSymbol, FunctionSymbol } from "../../model/symbol.js";
import { describeFirstDriver } from "../../targets/drivers.js";
import { releaseOf } from "../../targets/toolkits.js";
import { listed, printable, counted } from "../../text/phrase.js";

/** One change to what callers depend on. */
export interface InterfaceChange extends Pick<
  Change,
  "kind" | "breaking" | "before" | "after" | "likelyCause"
> {
  /** The name of the kernel, function or variable, or null for a change to the whole file. */
  readonly kernel: string | null;
  /** What changed, and what a caller must do. */
  readonly message: string;
}

const NO_ACTION = "Callers do not need to change.";

export function describeChange({ kernel, change, place }: PlacedChange): InterfaceChange {
  const { kind, breaking, before, after, likelyCause } = change;
  return {
    kind,
    breaking,
    kernel,
    message: describePlace(place) + sentenceOf(change),
    ...(before !== undefined && { before, after: after! }),
    ...(likelyCause && { likelyCause }),
  };
}

function describePlace(place: PlacedChange["place"]): string {
  if (!place) return "";
  if ("on" in place) return `on ${listed([...new Set(place.on.map(describeDestination))])}, `;
  if ("target" in place) return `for ${place.target?.toNvccArch()},  `;
  return place.library === null ? "" : `in ${printable(place.library)}, `;
}

const FIGURES: Partial<Record<ChangeKind, (was: number, is: number) => string>> = {
  "register-budget": (was, is) => `the register budget went from ${was} to ${is}. ${NO_ACTION}`,
  "shared-memory": (was, is) =>
    `static shared memory is ${is} bytes; it was ${was}. ${is > was ? `A launch has ${is - was} bytes less room for dynamic shared memory.` : NO_ACTION}`,
  stack: (was, is) => `a thread's stack is ${is} bytes; it was ${was}. ${NO_ACTION}`,
  spills: (was, is) =>
    `the kernel has ${counted(is, "spill or refill instruction")}; it had ${was}.`,
  occupancy: (was, is) => `the best occupancy is ${is}%; it was ${was}%.`,
  driver: (was, is) =>
    `the file needs ${describeFirstDriver(is)}; it needed ${describeFirstDriver(was)}. ${is > was ? "Update older drivers." : NO_ACTION}`,
  jit: (was, is) =>
    is > was
      ? `${counted(is, "kernel")} had a cubin, and must now be compiled from PTX, which makes the first launch slow.`
      : `${counted(was, "kernel")} had to be compiled from PTX, and can now be loaded from a cubin.`,
};

const OF_KERNEL: Partial<Record<ChangeKind, string>> = {
  "kernel-removed": "the kernel was removed. Stop loading it.",
  "kernel-added": `the kernel was added. ${NO_ACTION}`,
  gpus: "the kernel no longer loads. Keep the old file for that.",
};

const DIFFERENCES: Readonly<
  Record<ParameterField, (was: ListedParameter, is: ListedParameter) => string>
> = {
  type: (was, is) => `is .${is.type}, not .${was.type}`,
  pointer: (_, is) => (is.ptr ? "is a pointer" : "is not a pointer"),
  space: (was, is) => `points to .${is.ptr!.space}, not .${was.ptr!.space}`,
  size: (was, is) => `has ${counted(is.size, "byte")}, not ${was.size}`,
  offset: (was, is) => `is at offset ${is.offset}, not ${was.offset}`,
  hidden: (_, is) => (is.hidden ? "is hidden" : "is not hidden"),
};

function sentenceOf(change: Change): string {
  const { kind, breaking, before = 0, after = 0 } = change;
  const advice = (text: string, otherwise = NO_ACTION): string => (breaking ? text : otherwise);
  switch (change.of) {
    case "figure":
      return FIGURES[kind]!(before, after);
    case "kernel":
      return OF_KERNEL[kind]!;
    case "dynamic shared":
      return `Triton's record gives ${after} bytes of dynamic shared memory; it gave ${before}. Launch with that.`;
    case "grid in clusters":
      return "the grid now counts clusters, not blocks. Divide each grid by the cluster.";
    case "grid in blocks":
      return "the grid now counts blocks, not clusters. Multiply each grid by the cluster.";
    case "registers":
      return `a thread uses ${after} registers; it used ${before}. ${advice(`A block may now have ${change.threads[1]} threads at most, not ${change.threads[0]}.`)}`;
    case "parameter": {
      const { type, size } = change.param;
      const what = kind === "param-added" ? "added. Pass it" : "removed. Stop passing it";
      return `parameter ${change.index} (${type ? `.${type}, ` : ""}${counted(size, "byte")}) was ${what}.`;
    }
    case "layout":
      return `parameter ${change.index} changed: it ${change.differences.map((field) => DIFFERENCES[field](...change.params)).join("; ")}. Pack the arguments to match.`;
    case "block": {
      const [was, is] = change.rules.map((rule) => describeRule(rule, "thread"));
      return `a block must be ${is}; it was ${was}. ${advice("Launch with such a block.")}`;
    }
    case "cluster": {
      const [was, is] = change.rules.map((rule) => describeRule(rule, "block"));
      const otherwise =
        "exactly" in change.rules[0]
          ? "A caller that still wants that cluster must now give it."
          : NO_ACTION;
      return `a cluster is ${is}; it was ${was}. ${advice("Launch with such a cluster, and a grid that it divides.", otherwise)}`;
    }
    case "export":
      return describeExport(...change.symbols);
    case "file":
      return `the file ${advice("no longer", "now")} loads on ${listed(change.gpus.map(describeDestination))}. ${advice("Keep the old file for those GPUs.")}`;
    case "isa": {
      const [was, is] = change.isas.map((isa) => {
        const driver = releaseOf(isa)?.driver;
        return driver ? `driver r${driver}` : `a driver that reads PTX ${isa}`;
      });
      return `the file needs ${is} (\`.version ${change.isas[1]}\`); it needed ${was}. ${advice("Update older drivers.")}`;
    }
  }
}

function describeRule(rule: ShapeRule, unit: string): string {
  if ("exactly" in rule) return `exactly ${showShape(rule.exactly)}`;
  const need =
    rule.isRequired === undefined ? "" : `${rule.isRequired ? "required" : "optional"}, with `;
  return `${need}at most ${counted(rule.most, unit)}`;
}

function describeExport(old: ModuleSymbol, now: ModuleSymbol | undefined): string {
  if (!now) {
    return `the ${old.kind === "variable" ? "variable" : "function"} is no longer exported. Stop using it.`;
  }
  const advice = "Change the code that uses it.";
  if (old.kind === "variable" && now.kind === "variable") {
    return old.space === now.space
      ? `the variable now has ${now.size} bytes, not ${old.size}. ${advice}`
      : `the variable is now in \`.${now.space}\`, not \`.${old.space}\`. ${advice}`;
  }
  const [was, is] = [old, now] as [FunctionSymbol, FunctionSymbol];
  return `the function changed: now ${callOrAlignDifference(is, was)}. It is ${describeSignature(is)}, and it was ${describeSignature(was)}. ${advice}`;
}
