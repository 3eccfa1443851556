import type { VNode } from "preact";
import { isAtLeast, type Verdict } from "../../analysis/load/verdict.js";
import type { GpuCompat } from "../../queries/compat.js";
import { showDrivers } from "../../report/compat.js";
import { showCount } from "../parts/numbers.js";
import { capitalized } from "../parts/prose.js";
import { Status, type Tone } from "../parts/status.js";

interface Props {
  readonly gpu: GpuCompat;
}

export const VERDICT_TONES: Readonly<Record<Verdict, Tone>> = {
  yes: "good",
  likely: "good",
  unknown: "unknown",
  partly: "partial",
  no: "bad",
};

const PARTS = { cubin: "cubin", jit: "PTX, by JIT", missing: "not loaded" } as const;

export function VerdictStatus({ verdict }: { readonly verdict: Verdict }): VNode {
  return <Status tone={VERDICT_TONES[verdict]}>{capitalized(verdict)}</Status>;
}

/** Beside a problem, the drivers for what does load would read as the way out. */
export function workingDrivers(gpu: GpuCompat): string | null {
  return isAtLeast(gpu.verdict, "likely") ? showDrivers(gpu) : null;
}

/** Solid, hatched and empty, so that it reads without its colours. */
export function CoverageBar({ gpu: { verdict, served, jit, missing } }: Props): VNode | null {
  if (verdict === "unknown") return null;
  if (served === null || jit === null || missing === null || served + missing === 0) return null;
  const parts = (
    [
      ["cubin", served - jit],
      ["jit", jit],
      ["missing", missing],
    ] as const
  ).filter(([, count]) => count > 0);
  const label = parts.map(([part, count]) => `${PARTS[part]}: ${showCount(count)}`).join("; ");
  return (
    <span class="coverage" role="img" aria-label={label} title={label}>
      {parts.map(([part, count]) => (
        <span class={`fill-${part}`} style={{ flexGrow: count }} />
      ))}
    </span>
  );
}

export function CoverageLegend(): VNode {
  return (
    <ul class="legend wide-only">
      {Object.entries(PARTS).map(([part, label]) => (
        <li>
          <span class={`swatch fill-${part}`} /> {label}
        </li>
      ))}
    </ul>
  );
}
