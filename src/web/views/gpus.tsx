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
import { sentence } from "../parts/prose.js";
import { type TableColumn, Table } from "../parts/table.js";
import { hrefTo } from "../state/route.js";
import { typed } from "../state/typed.js";
import { useAnswer } from "../state/use-answer.js";
import { CoverageBar, CoverageLegend, VerdictStatus, workingDrivers } from "./coverage.js";
import { AskForGpu } from "./device-fields.js";
import { GpuPanel } from "./gpu-panel.js";
import type { ViewProps } from "./workspace.js";

const GPU_COLUMNS: readonly TableColumn<GpuCompat>[] = [
  ["Verdict", ({ verdict }) => <VerdictStatus verdict={verdict} />],
  ["Kernels", showKernels, "wide-only"],
  ["Share", (gpu) => <CoverageBar gpu={gpu} />, "wide-only"],
  [
    "Why",
    ({ loads, summary }) => <span class={loads ? undefined : "muted"}>{sentence(summary)}</span>,
  ],
  ["Drivers", (gpu) => <span class="muted">{workingDrivers(gpu) ?? NO_VALUE}</span>, "wide-only"],
];

const IMAGE_COLUMNS: readonly TableColumn<ImageGroup>[] = [
  ["Image", ({ image, arch }) => describeImage({ kind: image, arch })],
  ["Count", ({ count }) => showCount(count), "number"],
  ["Kernels", ({ kernels }) => showCount(kernels), "number"],
  ["Stored", ({ bytes }) => showSize(bytes || null), "number"],
];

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
  const isSelected = ({ capability }: GpuCompat): boolean => selected.includes(capability);
  const nameOf = (gpu: GpuCompat): VNode => {
    const isOwn = own.includes(gpu.capability);
    return (
      <>
        <a href={hrefTo({ show: isOwn ? "" : gpu.capability })} aria-current={isSelected(gpu)}>
          <b>{gpu.capability}</b> {gpu.names.slice(0, 2).join(", ") || gpu.generation}
        </a>
        {isOwn && <span class="tag">yours</span>}
      </>
    );
  };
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
        <Table
          class="gpu-table"
          rows={rows}
          keyOf={({ capability }) => capability}
          rowClass={(gpu) => (isSelected(gpu) ? "selected" : undefined)}
          columns={[["GPU", nameOf], ...GPU_COLUMNS]}
        />
        {!gpus.every(isListed) && (
          <button class="card-foot" onClick={() => setShowsOld(!showsOld)}>
            {showsOld ? "Hide" : "Show"} older GPUs, on which nothing loads
          </button>
        )}
      </Card>
      <Card title="In this file">
        <Scroller label="Images by architecture">
          <Table rows={file.overview.contents} columns={IMAGE_COLUMNS} />
        </Scroller>
      </Card>
    </div>
  );
}

function capabilityFor(text: string): string | undefined {
  const gpu = typed(text, toGpu).value;
  return gpu && capabilityOf(gpu.sm);
}
