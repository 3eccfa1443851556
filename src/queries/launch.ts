import { type DistinctKernel, sizesOf } from "../analysis/kernel/identity.js";
import { byFatbin, loadedKernel, type LoadedKernel } from "../analysis/load/loaded-kernel.js";
import { resolve, imagesOf } from "../analysis/load/resolve.js";
import { isCode } from "../analysis/load/select-image.js";
import { aboutFile } from "../input/file-result.js";
import type { AnyInput } from "../input/folder.js";
import type { Load } from "../model/load.js";
import { type Fatbin, fatbinsOf } from "../model/package.js";
import type { KernelPattern } from "../names/kernel-pattern.js";
import { Labels } from "../names/labels.js";
import { Names } from "../names/names.js";
import { plainName } from "../names/shorten.js";
import { isFromReader } from "../syntax/reader-rules.js";
import { type Target, allGpus } from "../targets/target.js";
import { requireArgument, type Some } from "../text/argument.js";
import { groupBy, uniqueBy } from "../text/group.js";
import { listedBriefly, printable, quote } from "../text/phrase.js";
import { UsageError } from "../text/usage-error.js";
import { KernelPlaces, namesMeant } from "../input/choose-kernel.js";
import { judgeLaunch, type LaunchOptions, type LaunchResult } from "./judge-launch.js";
import { driverOf, optionalPattern, type ReadOptions } from "../input/options.js";
import { readPackage } from "../input/reader.js";

/** One result for each GPU. Throws an InputError unless exactly one kernel is meant. */
export async function launchFile(
  input: AnyInput,
  gpu: Some<Target | string>,
  options: LaunchOptions & ReadOptions,
): Promise<LaunchResult[]> {
  const gpus = allGpus(gpu);
  requireArgument(gpus.length > 0, "gpu", "at least one GPU", gpu);
  const names = new Names();
  const pattern = optionalPattern(options.kernel, names);
  const driver = driverOf({ ...options, gpu });
  // Only PTX shows that a kernel's module declares dynamic shared memory.
  const reading = { destinations: gpus, driver, needsPtx: true, reports: "syntax" } as const;
  let file = await readPackage(input, { ...reading, about: "loaded" }, options);
  let meant = await namesMeant(file, names, pattern);
  // The kernel, or another that could be meant, may be in an image that none of the GPUs loads.
  const hasMore = imagesOf(fatbinsOf(file)).some(
    (image) => image.state === "listed" && image.bytes > 0 && isCode(image),
  );
  if (hasMore && (meant.size === 0 || (!pattern && meant.size === 1))) {
    file = await readPackage(input, { ...reading, about: "all" }, options);
    meant = await namesMeant(file, names, pattern);
  }
  const { result } = file;
  // What could not be read might have held a better image of the kernel.
  const unread = result.diagnostics
    .filter((diagnostic) => !isFromReader(diagnostic))
    .map(({ rule, severity, message }) => ({ rule, severity, message }));
  const loaded = aboutFile(result, () => {
    const places = new KernelPlaces(fatbinsOf(file));
    const all = places.select(meant, options.member);
    const name = onlyKernel(new Set(all.map((kernel) => kernel.name)), pattern, names);
    const kernels = all.filter((kernel) => kernel.name === name);
    return gpus.map((each) => {
      const [only, other] = launchedCopies(kernels, byFatbin(resolve(file, each, driver)), driver);
      if (other) throw places.ambiguity(quote(plainName(names.demangle(name))), kernels);
      return only!;
    });
  });
  const demangled = names.demangle(loaded[0]!.definition.name);
  const asked = { ...options, driver, file: result.file, demangled };
  return gpus.map((each, index) => judgeLaunch(loaded[index]!, each, asked, unread));
}

function onlyKernel(
  all: ReadonlySet<string>,
  pattern: KernelPattern | undefined,
  names: Names,
): string {
  pattern?.requireMatch();
  const matches = [...(pattern?.select(all) ?? all)];
  const exact = matches.filter((name) => pattern?.isExactly(name));
  const [name, ...others] = exact.length === 1 ? exact : matches;
  if (name === undefined) throw new UsageError("no kernel is defined here");
  if (others.length === 0) return name;
  const labels = new Labels([...all].map(names.demangle));
  const shown = matches
    .slice(0, 5)
    .map((match) => `\`${printable(labels.of(names.demangle(match), 60))}\``);
  throw new UsageError(
    `${matches.length} kernels could be meant: ${listedBriefly(shown, 5, matches.length)}. Name one with --kernel.`,
  );
}

/**
 * One copy for each different answer that kernels of one name would give. A kernel that is the same
 * in two libraries is taken from one that loads.
 */
function launchedCopies(
  kernels: readonly DistinctKernel[],
  loads: ReadonlyMap<Fatbin, Load>,
  driver: number | undefined,
): LoadedKernel[] {
  const copies = [...groupBy(kernels, ({ id }) => id).values()].flatMap((same) => {
    const all = same.map((kernel) => loadedKernel(kernel.copies, loads, driver));
    const usable = all.filter(({ failure }) => !failure);
    const linked = usable.filter(({ image }) => !image.contents?.relocatable);
    return linked.length > 0 ? linked : usable.length > 0 ? usable : all.slice(0, 1);
  });
  const answerOf = ({ definition, fatbin, failure }: LoadedKernel): string => {
    const { bounds, sharedBytes, compiled } = definition;
    return JSON.stringify([
      failure?.kind,
      bounds,
      sizesOf(definition),
      sharedBytes,
      compiled?.registers,
      compiled?.stackBytes,
      fatbin.record,
    ]);
  };
  const byMember = copies.sort((a, b) =>
    (a.fatbin.member ?? "") < (b.fatbin.member ?? "") ? -1 : 1,
  );
  return uniqueBy(byMember, answerOf);
}
