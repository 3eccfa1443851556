import { requireArgument } from "../text/argument.js";
import { UsageError } from "../text/usage-error.js";
import { toGpu, type Target } from "./target.js";

/**
 * The feature levels of early GPUs, each equal to the capability that brought it: global atomics
 * came with 11, shared atomics with 12, doubles with 13, warp shuffle with 30 and dynamic
 * parallelism with 35.
 */
export const FeatureSet = Object.freeze({
  FEATURE_SET_COMPUTE_10: 10,
  FEATURE_SET_COMPUTE_11: 11,
  FEATURE_SET_COMPUTE_12: 12,
  FEATURE_SET_COMPUTE_13: 13,
  FEATURE_SET_COMPUTE_20: 20,
  FEATURE_SET_COMPUTE_21: 21,
  FEATURE_SET_COMPUTE_30: 30,
  FEATURE_SET_COMPUTE_32: 32,
  FEATURE_SET_COMPUTE_35: 35,
  FEATURE_SET_COMPUTE_50: 50,
});

export type FeatureSet = (typeof FeatureSet)[keyof typeof FeatureSet];

/** Throws a UsageError for a number that is no feature set. */
export function featureSetFrom(value: number): FeatureSet {
  requireArgument(typeof value === "number", "value", "a number", value);
  const all = Object.values(FeatureSet);
  const found = all.find((feature) => feature === value);
  if (!found) throw new UsageError(`${value} is not a feature set. Use one of ${all.join(", ")}.`);
  return found;
}

export function deviceSupports(target: Target | string, feature: FeatureSet): boolean {
  requireArgument(typeof feature === "number", "feature", "a FeatureSet", feature);
  return toGpu(target, "target").sm >= feature;
}
