import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { describeImage } from "../../analysis/load/describe-failure.js";
import type { GpuCompat } from "../../queries/compat.js";
import type { ImageGroup } from "../../queries/contents-summary.js";
import { showDrivers } from "../../report/compat.js";
import { capabilityOf } from "../../targets/gpus.js";
import { toGpu } from "../../targets/target.js";
import { Card, Scroller } from "../parts/card.js";
import { NO_VALUE, showCount, showSize } from "../parts/numbers.js";
import { Unanswered } from "../parts/placeholder.js";
import { hrefTo, type Route } from "../state/route.js";
import { deviceOf, typed } from "../state/typed.js";
import { useAnswer } from "../state/use-answer.js";
import type { OpenFile } from "../state/use-file.js";
import { CoverageBar, CoverageLegend, CoverageStatus } from "./coverage.js";
import { GpuPanel } from "./gpu-panel.js";

interface Props {
  readonly file: OpenFile;
  readonly route: Route;
}

/** Where it runs: every GPU, and the reasons for one of them. */
export function Gpus({ file, route }: Props): VNode {
  const { gpu: ownName, driver } = deviceOf(route);
  const { value: gpus, error, isPending } = useAnswer(file, "gpus", { driver });
  const [showsOld, setShowsOld] = useState(false);
  if (!gpus) return <Unanswered error={error} />;

  const own = capabilityFor(route.gpu);
  const selected = capabilityFor(route.show) ?? own;
  const isListed = ({ capability, loads }: GpuCompat): boolean =>
    loads || capability === own || capability === selected || !!toGpu(capability).limits;
  const rows = gpus.filter((gpu) => showsOld || isListed(gpu)).reverse();
  return (
    <div class="gpus">
      {selected ? (
        <GpuPanel file={file} gpu={selected === own ? ownName! : selected} driver={driver} />
      ) : (
        <Card title="Your GPU">
          <div class="card-body">
            <p>Type your GPU above, or select one in the table, to see what loads on it and why.</p>
            <p class="muted">This command prints its name and its driver:</p>
            <pre class="command">
              nvidia-smi <span>--query-gpu=name,driver_version</span> <span>--format=csv</span>
            </pre>
          </div>
        </Card>
      )}
      <Card
        title={`What loads with ${driver ? `driver ${driver}` : "a suitable driver"}`}
        aside={<CoverageLegend />}
        isBusy={isPending}
      >
        <table class="gpu-table">
          <thead>
            <tr>
              <th>GPU</th>
              <th class="wide-only">Generation</th>
              <th>Kernels</th>
              <th class="wide-only">Share</th>
              <th>Why</th>
              <th class="wide-only">Drivers</th>
            </tr>
          </thead>
          <tbody>
            {rows.map((gpu) => (
              <GpuRow
                key={gpu.capability}
                gpu={gpu}
                isOwn={gpu.capability === own}
                isSelected={gpu.capability === selected}
              />
            ))}
          </tbody>
        </table>
        {!gpus.every(isListed) && (
          <button class="card-foot" onClick={() => setShowsOld(!showsOld)}>
            {showsOld ? "Hide" : "Show"} older GPUs, on which nothing loads
          </button>
        )}
      </Card>
      <Contents groups={file.overview.contents} />
    </div>
  );
}

function capabilityFor(text: string): string | undefined {
  const gpu = typed(text, toGpu).value;
  return gpu && capabilityOf(gpu.sm);
}

interface RowProps {
  readonly gpu: GpuCompat;
  readonly isOwn: boolean;
  readonly isSelected: boolean;
}

function GpuRow({ gpu, isOwn, isSelected }: RowProps): VNode {
  const { capability, names, generation, reason, loads, jit, served } = gpu;
  // The reason names only the best image, which may not be the only kind.
  const how = !loads || !jit ? "" : jit === served ? ", by JIT" : `, ${showCount(jit)} by JIT`;
  return (
    <tr class={isSelected ? "selected" : undefined}>
      <th scope="row">
        <a href={hrefTo({ show: isOwn ? "" : capability })} aria-current={isSelected}>
          <b>{capability}</b> {names.slice(0, 2).join(", ")}
        </a>
        {isOwn && <span class="tag">yours</span>}
      </th>
      <td class="wide-only muted">{generation}</td>
      <td>
        <CoverageStatus gpu={gpu} />
      </td>
      <td class="wide-only">
        <CoverageBar gpu={gpu} />
      </td>
      <td class={loads ? undefined : "muted"}>{reason + how}</td>
      <td class="wide-only muted">{showDrivers(gpu) ?? NO_VALUE}</td>
    </tr>
  );
}

function Contents({ groups }: { readonly groups: readonly ImageGroup[] }): VNode {
  return (
    <Card title="In this file">
      <Scroller label="Images by architecture">
        <table>
          <thead>
            <tr>
              <th>Image</th>
              <th class="number">Count</th>
              <th class="number">Kernels</th>
              <th class="number">Stored</th>
            </tr>
          </thead>
          <tbody>
            {groups.map(({ image, arch, count, kernels, bytes }) => (
              <tr>
                <th scope="row">{describeImage({ kind: image, arch })}</th>
                <td class="number">{showCount(count)}</td>
                <td class="number">{showCount(kernels)}</td>
                <td class="number">{showSize(bytes || null)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
    </Card>
  );
}
