import type { DistinctKernel } from "../../analysis/kernel/identity.js";
import { inventoryOf } from "../../analysis/load/inventory.js";
import { byFatbin, loadedKernel } from "../../analysis/load/loaded-kernel.js";
import { resolve } from "../../analysis/load/resolve.js";
import type { ReadPackage } from "../../input/environment.js";
import { DiagnosticList } from "../../input/file-result.js";
import { fatbinsOf } from "../../model/package.js";
import { CompatChecker, type GpuCompat } from "../../queries/compat.js";
import { judgeLaunch } from "../../queries/judge-launch.js";
import { driverOf } from "../../input/options.js";
import { Sizer } from "../../queries/size.js";
import { kernelDetail, launchCurves } from "../../queries/kernel-detail.js";
import { kernelRows, keyedKernels, keyFinder, type SurveyRow } from "../../queries/kernel-rows.js";
import { sizeTree } from "../../analysis/size/tree.js";
import type { Gpu } from "../../targets/gpus.js";
import { toGpu } from "../../targets/target.js";
import type { HowToGive } from "../../text/how-to-give.js";
import { fileNameOf } from "../../text/path.js";
import { quote } from "../../text/phrase.js";
import { UsageError } from "../../text/usage-error.js";
import { KernelNames } from "./kernel-names.js";
import {
  type Answer,
  type Asked,
  type Device,
  type KernelSearch,
  MAX_PROBLEMS,
  type Question,
} from "./protocol.js";
import { searchRows } from "./search-rows.js";

export type Answers = {
  readonly [Q in Exclude<Question, "read" | "doctor">]: (asked: Asked<Q>) => Promise<Answer<Q>>;
};

/** How many of a problem's missing kernels are named. The table of kernels has them all. */
const MAX_EXAMPLES = 5;

const FIELDS = {
  driver: "Driver",
  grid: "Grid",
  registers: "Registers",
  "dynamic-shared": "Dynamic shared",
};
const inField: HowToGive = (option) => `in the ${FIELDS[option]} field`;

/** Each answer comes from the function that the command uses. */
export function answersFor(survey: ReadPackage): Answers {
  const inventory = inventoryOf(survey);
  const kernels = keyedKernels(inventory);
  const kernelWith = (key: string): DistinctKernel => {
    if (!kernels.has(key)) throw new UsageError(`this file has no kernel named ${quote(key)}.`);
    return kernels.get(key)!;
  };
  const keyOf = keyFinder(kernels);
  const names = new KernelNames(inventory.kernels);
  /** What tells a kernel from others of its name: its file, or else its number. */
  const placeOf = ({ key, name, member }: SurveyRow): string | undefined => {
    if (!kernels.has(`${name}#2`)) return undefined;
    const others = [...kernels].filter(([other, each]) => other !== key && each.name === name);
    const file = fileNameOf(member ?? "");
    const isEnough = others.every(
      ([, { copies }]) => fileNameOf(copies[0]!.fatbin.member ?? "") !== file,
    );
    return isEnough ? file : `${file} ${key.slice(name.length) || "#1"}`.trim();
  };
  const check = async (device: Device): Promise<readonly GpuCompat[]> =>
    (await new CompatChecker(device, inField).check(survey)).gpus;

  const everyGpu = keepingLast(check);
  const rowsOn = keepingLast((device: Device): SurveyRow[] => {
    const gpu = gpuOf(device);
    return kernelRows(inventory, gpu && { gpu, driver: driverOf(device) });
  });
  const matching = keepingLast((search: KernelSearch): SurveyRow[] =>
    searchRows(rowsOn({ gpu: search.gpu, driver: search.driver }), search, names),
  );

  return {
    gpus: keepingLast(async ({ driver, own }: Asked<"gpus">) => {
      const named = own.length > 0 ? await check({ gpu: own.join(), driver }) : [];
      return (await everyGpu({ driver })).map(
        (gpu) => named.find(({ capability }) => capability === gpu.capability) ?? gpu,
      );
    }),
    async gpu(device) {
      await names.prepare();
      const { missingKernels: _, ...gpu } = (await check(device))[0]!;
      const problems = gpu.problems.map(({ kernels: missing = [], ...problem }, index) => ({
        ...problem,
        examples: missing
          .slice(0, index < MAX_PROBLEMS ? MAX_EXAMPLES : 0)
          .map((name) => ({ ...names.of(name), key: keyOf(name, problem.member) ?? name })),
      }));
      return { ...gpu, problems };
    },
    async kernels({ search, selected, start, count }) {
      await names.prepare();
      const all = matching(search);
      const rows = all
        .slice(start, start + count)
        .map((row) => ({ ...row, ...names.of(row.name), place: placeOf(row) }));
      const at = all.findIndex(({ key }) => key === selected);
      return { total: all.length, start, rows, search, selectedRow: at < 0 ? undefined : at };
    },
    async kernel({ key, ...device }) {
      await names.prepare();
      const kernel = kernelWith(key);
      const named = names.of(kernel.name);
      return {
        ...kernelDetail(inventory, kernel, named.demangled, gpuOf(device), driverOf(device)),
        ...named,
      };
    },
    async launch(options) {
      await names.prepare();
      const [gpu, driver] = [toGpu(options.gpu), driverOf(options)];
      const loaded = loadedKernel(
        kernelWith(options.kernel).copies,
        byFatbin(resolve(inventory, gpu, driver)),
        driver,
      );
      const demangled = names.demangle(loaded.definition.name);
      const result = judgeLaunch(loaded, gpu, {
        ...options,
        file: survey.result.file,
        demangled,
        howToGive: inField,
      });
      return { result, curves: launchCurves(loaded.definition, gpu, result) };
    },
    size: keepingLast(async ({ gpu }: Asked<"size">) => {
      await names.prepare();
      const sizer = new Sizer({ gpu });
      const measured = await sizer.addUp(
        fatbinsOf(survey),
        () => survey,
        DiagnosticList.from({ file: survey.result.file, diagnostics: [] }),
      );
      return {
        result: await sizer.report(measured),
        tree: sizeTree(measured.tally, survey.name, names.demangle),
      };
    }),
  };
}

function gpuOf({ gpu }: Device): Gpu | undefined {
  return gpu === undefined ? undefined : toGpu(gpu);
}

/** Scrolling and switching views ask the same question again and again. */
function keepingLast<T, R>(compute: (asked: T) => R): (asked: T) => R {
  let last: { readonly key: string; readonly result: R } | undefined;
  return (asked) => {
    const key = JSON.stringify(asked);
    if (last?.key !== key) last = { key, result: compute(asked) };
    return last.result;
  };
}
