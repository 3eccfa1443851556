import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { describeImage } from "../../analysis/load/select-image.js";
import type { GpuCompat } from "../../queries/compat.js";
import type { ImageGroup } from "../../analysis/size/contents-summary.js";
import { showKernels } from "../../report/compat.js";
import { capabilityOf } from "../../targets/gpus.js";
import { toGpu } from "../../targets/target.js";
import { Card, Scroller } from "../parts/card.js";
import { NO_VALUE, showCount, showSize } from "../parts/numbers.js";
import { Unanswered } from "../parts/placeholder.js";
import { Prose } from "../parts/prose.js";
import { hrefTo } from "../state/route.js";
import { typed } from "../state/typed.js";
import { useAnswer } from "../state/use-answer.js";
import { CoverageBar, CoverageLegend, VerdictStatus, workingDrivers } from "./coverage.js";
import { AskForGpu } from "./device-fields.js";
import { GpuPanel } from "./gpu-panel.js";
import type { ViewProps } from "./workspace.js";

/** Where it runs: every GPU, and the reasons for one of them. */
export function Gpus({ file, route, device: { all, driver } }: ViewProps): VNode {
  const { value: gpus, error, isPending } = useAnswer(file, "gpus", { driver, own: all });
  const [showsOld, setShowsOld] = useState(false);
  if (!gpus) return <Unanswered error={error} />;

  const own = all.map(capabilityFor);
  const shown = capabilityFor(route.show) ? [route.show] : all;
  const selected = shown.map(capabilityFor);
  const isListed = ({ capability, loads }: GpuCompat): boolean =>
    loads || [...own, ...selected].includes(capability) || !!toGpu(capability).limits;
  const rows = gpus.filter((gpu) => showsOld || isListed(gpu)).reverse();
  return (
    <div class="gpus">
      {shown.length > 0 ? (
        <div class="stack">
          {shown.map((gpu) => (
            <GpuPanel file={file} gpu={gpu} driver={driver} />
          ))}
        </div>
      ) : (
        <AskForGpu text="Type your GPU above, or select one in the table, to see what loads on it and why." />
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

              <th>Verdict</th>
              <th class="wide-only">Kernels</th>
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
                isOwn={own.includes(gpu.capability)}
                isSelected={selected.includes(gpu.capability)}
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
  const { capability, names, generation, summary, loads, verdict } = gpu;
  return (
    <tr class={isSelected ? "selected" : undefined}>
      <th scope="row">
        <a href={hrefTo({ show: isOwn ? "" : capability })} aria-current={isSelected}>
          <b>{capability}</b> {names.slice(0, 2).join(", ") || generation}
        </a>
        {isOwn && <span class="tag">yours</span>}
      </th>

      <td>
        <VerdictStatus verdict={verdict} />
      </td>
      <td class="wide-only">{showKernels(gpu)}</td>
      <td class="wide-only">
        <CoverageBar gpu={gpu} />
      </td>
      <td class={loads ? undefined : "muted"}>
        <Prose text={summary} />
      </td>
      <td class="wide-only muted">{workingDrivers(gpu) ?? NO_VALUE}</td>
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
