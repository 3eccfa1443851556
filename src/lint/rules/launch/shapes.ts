import { requiredCluster } from "../../../analysis/kernel/launch-bounds.js";
import {
  AXES,
  mapShape,
  roundUp,
  sameShape,
  showShape,
  shrinkTo,
  volume,
} from "../../../analysis/kernel/shape.js";
import { knowsLimits, type PlannedLaunch } from "../../../analysis/launch/launch.js";
import type { Shape, LaunchBounds } from "../../../model/kernel.js";
import type { FunctionHeaderDirective } from "../../../syntax/directive.js";
import {
  capabilityOf,
  CLUSTERS,
  describeGpu,
  largestCluster,
  MAX_BLOCK,
  MAX_GRID,
  MAX_THREADS_PER_BLOCK,
} from "../../../targets/gpus.js";
import { listed } from "../../../text/phrase.js";
import { onBounds } from "../../checks.js";
import { inModule, type Rule } from "../../rule.js";

/** The block, the grid and the cluster. */
export const SHAPE_RULES: readonly Rule[] = [
  {
    id: "launch/unknown-limits",
    severity: "warning",
    summary:
      "The device's limits are not in the table, so only the kernel's own bounds are checked.",
    checkLaunch({ gpu, sharedBytes }) {
      if (knowsLimits(gpu, sharedBytes)) return undefined;
      return gpu.limits
        ? `the shared memory limit of ${describeGpu(gpu)} is not known, so it was not checked.`
        : `the limits of ${describeGpu(gpu)} are not known, so only the kernel's own bounds were checked.`;
    },
  },
  {
    id: "launch/block-too-large",
    severity: "error",
    summary: "A block, as launched or as `.reqntid` requires it, is within the limits of a GPU.",
    explanation:
      "A block has at most 1024 threads, and 64 in z. ptxas accepts a larger `.reqntid`, but no launch can satisfy it.",
    invalid: inModule(".entry k() .reqntid 2048 {}"),
    valid: inModule(".entry k() .reqntid 1024 {}"),
    checkKernel: onBounds(
      "ReqNTid",
      ({ reqntid }) => {
        const excess = reqntid && blockExcess(reqntid);
        return (
          excess && `\`.reqntid\` requires ${excess}. Shrink the block and launch more blocks.`
        );
      },
      ({ reqntid }) => ({
        kind: "ReqNTid",
        dims: shrinkTo(
          { ...reqntid!, z: Math.min(reqntid!.z, MAX_BLOCK.z) },
          MAX_THREADS_PER_BLOCK,
        ),
      }),
    ),
    basis: "GPU",
    checkLaunch(planned) {
      const excess = planned.gpu.limits && blockExcess(planned.block);
      return excess && `the block has ${excess}. ${useNearestBlock(planned)}`;
    },
  },
  {
    id: "launch/exceeds-maxntid",
    severity: "error",
    summary: "A block has at most the product of `.maxntid`, in any shape.",
    basis: "GPU",
    checkLaunch(planned) {
      const [threads, limit] = [
        volume(planned.block),
        volume(planned.kernel.maxntid ?? planned.block),
      ];
      return (
        threads > limit &&
        `the block has ${threads} threads; \`.maxntid\` allows ${limit}. ${useNearestBlock(planned)}`
      );
    },
  },
  {
    id: "launch/differs-from-reqntid",
    severity: "error",
    summary: "A block equals `.reqntid` in each dimension.",
    basis: "GPU",
    checkLaunch({ kernel: { reqntid }, block }) {
      if (!reqntid || sameShape(block, reqntid)) return undefined;
      return `the block is ${showShape(block)}; \`.reqntid\` requires exactly ${showShape(reqntid)}. Use a block of ${showShape(reqntid)}.`;
    },
  },
  {
    id: "launch/implied-block",
    severity: "warning",
    summary: "A block of one thread launches as `.reqntid`, though the manual calls it an error.",
    basis: "GPU",
    checkLaunch: ({ askedBlock, block }) =>
      !sameShape(askedBlock, block) &&
      `driver r580 takes a block of 1 to mean the ${showShape(block)} of \`.reqntid\`; older ones may refuse it. Use a block of ${showShape(block)}.`,
  },
  {
    id: "launch/grid-too-large",
    severity: "error",
    summary:
      "A grid is at most 2147483647 x 65535 x 65535 blocks. With `.blocksareclusters` it is given in clusters.",
    basis: "GPU",
    checkLaunch({ kernel, gpu, grid, cluster }) {
      const unit = kernel.blocksareclusters ? cluster : undefined;
      const limit = mapShape((axis) => Math.floor(MAX_GRID[axis] / (unit?.[axis] || 1)));
      const over = AXES.filter((axis) => grid && grid[axis] > limit[axis]);
      if (!gpu.limits || !grid || over.length === 0) return undefined;
      const excess = listed(
        over.map(
          (axis) =>
            `${grid[axis]} ${unit ? "clusters" : "blocks"} in ${axis} (the limit is ${limit[axis]})`,
        ),
      );
      const nearest = wholeClusters(
        mapShape((axis) => Math.min(grid[axis], limit[axis])),
        unit ? undefined : cluster,
      );
      return `the grid has ${excess}. Use a grid of ${showShape(nearest)}, and loop in the kernel.`;
    },
  },
  {
    id: "launch/grid-over-driver-limit",
    severity: "warning",
    summary:
      "With `.blocksareclusters`, driver r580 multiplies the grid by the cluster twice before it checks the limit.",
    basis: "GPU",
    checkLaunch({ kernel, grid, cluster }) {
      if (!kernel.blocksareclusters || !grid || !cluster) return undefined;
      const most = mapShape((axis) => Math.floor(MAX_GRID[axis] / cluster[axis] ** 2));
      const axis = AXES.find((at) => grid[at] > most[at] && grid[at] * cluster[at] <= MAX_GRID[at]);
      return (
        axis &&
        `driver r580 refuses more than ${most[axis]} of these clusters in ${axis}, though the device has room. Use at most that.`
      );
    },
  },
  {
    id: "launch/clusters-unsupported",
    severity: "error",
    summary: "Clusters need compute capability 9.0.",
    basis: "manual",
    checkLaunch: ({ gpu, cluster }) =>
      cluster &&
      volume(cluster) > 1 &&
      gpu.sm < CLUSTERS.firstSm &&
      `clusters need compute capability ${capabilityOf(CLUSTERS.firstSm)}; this GPU is ${describeGpu(gpu)}. Launch without a cluster.`,
  },
  {
    id: "launch/cluster-required",
    severity: "error",
    summary:
      "An `.explicitcluster` kernel gets a cluster shape from the launch or from `.reqnctapercluster`.",
    basis: "GPU",
    checkLaunch: ({ kernel, cluster }) =>
      kernel.explicitcluster &&
      !cluster &&
      "`.explicitcluster` requires a cluster shape, and the launch has none. Give one; a cluster of 1 is enough.",
  },
  {
    id: "launch/empty-cluster",
    severity: "error",
    summary: "`.reqnctapercluster` has no 0 in y or z.",
    explanation:
      "ptxas records the 0, and a launch that relies on the header for its cluster then fails.",
    invalid: inModule(".entry k() .reqnctapercluster 2, 0, 0 {}"),
    valid: inModule(".entry k() .reqnctapercluster 2, 1, 1 {}"),
    checkKernel: onBounds(
      "ReqNctaPerCluster",
      ({ reqnctapercluster: dims }) =>
        dims &&
        dims.x > 0 &&
        volume(dims) === 0 &&
        "`.reqnctapercluster` requires a cluster with no blocks. Write 1 for an unused dimension.",
      ({ reqnctapercluster: dims }) => ({
        kind: "ReqNctaPerCluster",
        dims: mapShape((axis) => dims![axis] || 1),
      }),
    ),
    basis: "GPU",
    checkLaunch: ({ cluster }) =>
      cluster &&
      volume(cluster) === 0 &&
      `\`.reqnctapercluster\` gives a cluster of ${showShape(cluster)}, which has no blocks. Write 1 for an unused dimension.`,
  },
  {
    id: "launch/differs-from-reqnctapercluster",
    severity: "error",
    summary: "A launch's cluster equals `.reqnctapercluster` in each dimension that is not 0.",
    basis: "GPU",
    checkLaunch({ kernel, cluster }) {
      const required = requiredCluster(kernel);
      if (!required || !cluster) return undefined;
      if (AXES.every((axis) => [0, cluster[axis]].includes(required[axis]))) return undefined;
      return `the cluster is ${showShape(cluster)}; \`.reqnctapercluster\` requires exactly ${showShape(required)}. Use that, or give no cluster.`;
    },
  },
  {
    id: "launch/exceeds-maxclusterrank",
    severity: "error",
    summary: "A cluster has at most `.maxclusterrank` blocks, unless that is 0.",
    basis: "GPU",
    checkLaunch({ kernel: { maxclusterrank }, cluster }) {
      if (!cluster || !maxclusterrank || volume(cluster) <= maxclusterrank) return undefined;
      const nearest = shrinkTo(cluster, Math.min(maxclusterrank, CLUSTERS.maxBlocks));
      return `the cluster has ${volume(cluster)} blocks; \`.maxclusterrank\` allows ${maxclusterrank}. Use a cluster of ${showShape(nearest)}.`;
    },
  },
  {
    id: "launch/cluster-too-large",
    severity: "error",
    summary:
      "A cluster, as launched or as `.reqnctapercluster` requires it, has at most 16 blocks, and 8 on Thor.",
    explanation: "No GPU runs a cluster of more than 16 blocks, though ptxas accepts any number.",
    invalid: inModule(".entry k() .reqnctapercluster 32 {}"),
    valid: inModule(".entry k() .reqnctapercluster 8 {}"),
    checkKernel: onBounds(
      "ReqNctaPerCluster",
      ({ reqnctapercluster: dims }) =>
        dims &&
        volume(dims) > CLUSTERS.maxBlocks &&
        `\`.reqnctapercluster\` requires ${volume(dims)} blocks; no GPU allows more than ${CLUSTERS.maxBlocks}. Shrink it to ${CLUSTERS.portableBlocks}, which every GPU with clusters runs.`,
      portableCluster,
    ),
    basis: "GPU",
    checkLaunch({ kernel, gpu, cluster }) {
      const most = largestCluster(gpu);
      if (!cluster || volume(cluster) <= most) return undefined;
      const nearest = shrinkTo(
        cluster,
        Math.min(kernel.maxclusterrank || Infinity, CLUSTERS.portableBlocks),
      );
      const limit =
        most < CLUSTERS.maxBlocks ? `${describeGpu(gpu)} allows` : "no GPU allows more than";
      return `the cluster has ${volume(cluster)} blocks; ${limit} ${most}. Use a cluster of ${showShape(nearest)}.`;
    },
  },
  {
    id: "launch/cluster-opt-in",
    severity: "warning",
    summary: "A cluster has at most the portable 8 blocks.",
    explanation:
      "H100 and B200 run up to 16, but only after the host opts in, and other GPUs may not.",
    invalid: inModule(".entry k() .reqnctapercluster 16 {}"),
    valid: inModule(".entry k() .reqnctapercluster 8 {}"),
    checkKernel: onBounds(
      "ReqNctaPerCluster",
      ({ reqnctapercluster: cluster }) => cluster && nonPortable(volume(cluster)),
      portableCluster,
    ),
    basis: "GPU",
    checkLaunch: ({ gpu, cluster }) =>
      cluster && volume(cluster) <= largestCluster(gpu) && nonPortable(volume(cluster)),
  },
  {
    id: "launch/grid-not-whole-clusters",
    severity: "error",
    summary:
      "A grid is a multiple of the cluster in each dimension, unless `.blocksareclusters` makes it count clusters.",
    basis: "GPU",
    checkLaunch({ kernel, grid, cluster }) {
      if (!grid || !cluster || kernel.blocksareclusters) return undefined;
      if (!AXES.some((axis) => grid[axis] % cluster[axis] > 0)) return undefined;
      return `the grid of ${showShape(grid)} is not a multiple of the cluster of ${showShape(cluster)}. Use a grid of ${showShape(wholeClusters(grid, cluster))}.`;
    },
  },
];

export function useNearestBlock({ kernel, nearestBlock }: PlannedLaunch): string {
  return kernel.reqntid && blockExcess(kernel.reqntid)
    ? "No block can satisfy this kernel's `.reqntid`."
    : `Use a block of ${showShape(nearestBlock)}.`;
}

/** The grid, rounded up to whole clusters, or down where up would pass the limit. */
function wholeClusters(grid: Shape, cluster: Shape | undefined): Shape {
  return mapShape((axis) => {
    const step = cluster?.[axis] || 1;
    return Math.min(roundUp(grid[axis], step), Math.floor(MAX_GRID[axis] / step) * step);
  });
}

/** How a block is too large for every GPU. */
export function blockExcess(block: Shape): string | undefined {
  const threads = volume(block);
  if (threads > MAX_THREADS_PER_BLOCK) {
    return `${threads} threads; no GPU allows more than ${MAX_THREADS_PER_BLOCK}`;
  }
  return block.z > MAX_BLOCK.z
    ? `${block.z} threads in z; no GPU allows more than ${MAX_BLOCK.z}`
    : undefined;
}

function nonPortable(blocks: number): string | undefined {
  if (blocks <= CLUSTERS.portableBlocks || blocks > CLUSTERS.maxBlocks) return undefined;
  return `a cluster of ${blocks} blocks is above the portable ${CLUSTERS.portableBlocks}, and runs only on some GPUs. Set cudaFuncAttributeNonPortableClusterSizeAllowed before the launch.`;
}

function portableCluster({ reqnctapercluster }: LaunchBounds): FunctionHeaderDirective {
  return { kind: "ReqNctaPerCluster", dims: shrinkTo(reqnctapercluster!, CLUSTERS.portableBlocks) };
}
