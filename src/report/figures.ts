import { requiredCluster } from "../analysis/kernel/launch-bounds.js";
import { showShape, volume } from "../analysis/kernel/shape.js";
import type { LaunchBounds } from "../model/kernel.js";

// Short forms for the cells of a table.

/** `128x2` for `.reqntid`, and `max 256` for `.maxntid`. */
export function showBlock({ reqntid, maxntid }: LaunchBounds): string | null {
  return reqntid ? showShape(reqntid) : maxntid && `max ${volume(maxntid)}`;
}

export function showCluster(bounds: LaunchBounds): string {
  const required = requiredCluster(bounds);
  if (required) return showShape(required) + (bounds.blocksareclusters ? " (grid)" : "");
  return [
    bounds.explicitcluster && "needed",
    bounds.maxclusterrank && `max ${bounds.maxclusterrank}`,
  ]
    .filter(Boolean)
    .join(", ");
}

/** Exact below 10 KiB. */
export function showBytes(bytes: number): string {
  if (bytes < 10 * 1024) return `${bytes} B`;
  const [value, unit] =
    bytes < 2 ** 20
      ? [bytes / 1024, "KiB"]
      : bytes < 2 ** 30
        ? [bytes / 2 ** 20, "MiB"]
        : [bytes / 2 ** 30, "GiB"];
  return `${Number(value.toFixed(1))} ${unit}`;
}
