import type { DistinctKernel } from "../../analysis/kernel/identity.js";
import { inventoryOf } from "../../analysis/load/inventory.js";
import { byFatbin, loadedKernel } from "../../analysis/load/loaded-kernel.js";
import { resolve } from "../../analysis/load/resolve.js";
import { CompatChecker, type GpuCompat } from "../../queries/compat.js";
import { judgeLaunch } from "../../queries/judge-launch.js";
import { driverOf } from "../../queries/options.js";
import { kernelDetail, launchCurves } from "../../survey/kernel-detail.js";
import { kernelRows } from "../../survey/kernel-rows.js";
import type { Survey } from "../../survey/survey.js";
import type { Gpu } from "../../targets/gpus.js";
import { toGpu } from "../../targets/target.js";
import type { HowToGive } from "../../text/how-to-give.js";
import { quote } from "../../text/phrase.js";
import { UsageError } from "../../text/usage-error.js";
import { KernelNames } from "./kernel-names.js";
import type { Answer, Asked, Device, KernelSearch, NamedRow, Question } from "./protocol.js";
import { searchRows } from "./search-rows.js";

export type Answers = {
  readonly [Q in Exclude<Question, "read">]: (asked: Asked<Q>) => Promise<Answer<Q>>;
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
export function answersFor(survey: Survey): Answers {
  const inventory = inventoryOf(survey);
  const { fatbins } = inventory;
  const kernelNamed = (name: string): DistinctKernel => {
    const kernel = inventory.kernels.find((each) => each.name === name);
    if (!kernel) throw new UsageError(`this file has no kernel named ${quote(name)}.`);
    return kernel;
  };
  const names = new KernelNames();
  const check = async (device: Device): Promise<readonly GpuCompat[]> =>
    (await new CompatChecker(device, inField).check(survey)).gpus;
  const rowsOn = keepingLast(async (device: Device): Promise<NamedRow[]> => {
    const gpu = gpuOf(device);
    return names.addTo(kernelRows(inventory, gpu && { gpu, driver: driverOf(device) }));
  });
  const matching = keepingLast(async (search: KernelSearch): Promise<NamedRow[]> => {
    return searchRows(await rowsOn({ gpu: search.gpu, driver: search.driver }), search);
  });

  return {
    gpus: keepingLast(check),

    async gpu(device) {
      const { missingKernels: _, ...gpu } = (await check(device))[0]!;
      const problems = gpu.problems.map(async ({ kernels = [], ...problem }) => ({
        ...problem,
        examples: await names.addTo(kernels.slice(0, MAX_EXAMPLES).map((name) => ({ name }))),
      }));
      return { ...gpu, problems: await Promise.all(problems) };
    },

    async kernels({ search, start, count }) {
      const rows = await matching(search);
      return { total: rows.length, start, rows: rows.slice(start, start + count) };
    },

    async kernel({ name, ...device }) {
      const [named] = await names.addTo([{ name }]);
      return {
        ...kernelDetail(
          fatbins,
          kernelNamed(name),
          named!.demangled,
          gpuOf(device),
          driverOf(device),
        ),
        ...named!,
      };
    },

    async launch(options) {
      const gpu = toGpu(options.gpu);
      const driver = driverOf(options);
      const loaded = loadedKernel(
        kernelNamed(options.kernel).copies,
        byFatbin(resolve(fatbins, gpu, driver)),
        driver,
      );
      const [named] = await names.addTo([loaded.definition]);
      const result = judgeLaunch(loaded, gpu, {
        ...options,
        file: survey.result.file,
        demangled: named!.demangled,
        howToGive: inField,
      });
      return { result, curves: launchCurves(loaded.definition, gpu, result) };
    },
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
