import { withoutVersion, buildlessName, stableName } from "../../names/build-hash.js";
import { groupBy } from "../../text/group.js";
import { type DistinctKernel, sizesOf } from "../kernel/identity.js";

/** A kernel before and after. One side is absent if it was added or removed. */
export type KernelPair = readonly [
  before: DistinctKernel | undefined,
  after: DistinctKernel | undefined,
];

const libraryOf = ({ library }: DistinctKernel): string => withoutVersion(library ?? "");
const signatureOf = ({ copies }: DistinctKernel): string => sizesOf(copies[0]!.definition);

const placeOf = (kernel: DistinctKernel): string => `${libraryOf(kernel)} ${signatureOf(kernel)}`;

/** From the surest sign that two kernels of one name are one, to none. */
const CLUES: readonly ((kernel: DistinctKernel) => string)[] = [
  (kernel) => `${buildlessName(kernel.name)} ${placeOf(kernel)}`,
  (kernel) => `${buildlessName(kernel.name)} ${libraryOf(kernel)}`,
  placeOf,
  libraryOf,
  signatureOf,
  () => "",
];

/** Kernels pair by what a rebuild or a rename leaves of their names. Where a name means several, the clues decide. */
export function pairKernels(
  before: readonly DistinctKernel[],
  after: readonly DistinctKernel[],
): KernelPair[] {
  const [old, current] = [before, after].map((kernels) =>
    groupBy(kernels, ({ name }) => stableName(name)),
  );
  return [...new Set([...old!.keys(), ...current!.keys()])].flatMap((name) =>
    pairNamed(old!.get(name) ?? [], current!.get(name) ?? []),
  );
}

function pairNamed(
  before: readonly DistinctKernel[],
  after: readonly DistinctKernel[],
): KernelPair[] {
  const pairs: KernelPair[] = [];
  const [old, current] = [new Set(before), new Set(after)];
  for (const clue of CLUES) {
    const candidates = groupBy(current, clue);
    for (const kernel of old) {
      const match = candidates.get(clue(kernel))?.shift();
      if (!match) continue;
      pairs.push([kernel, match]);
      old.delete(kernel);
      current.delete(match);
    }
  }
  // A library has a copy of a static kernel for each file that uses it. Their number is no change.
  const twinIn = (
    others: readonly DistinctKernel[],
    kernel: DistinctKernel,
  ): DistinctKernel | undefined => others.find((other) => CLUES[0]!(other) === CLUES[0]!(kernel));
  return [
    ...pairs,
    ...[...old].map((kernel): KernelPair => [kernel, twinIn(after, kernel)]),
    ...[...current].map((kernel): KernelPair => [twinIn(before, kernel), kernel]),
  ];
}
