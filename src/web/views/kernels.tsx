import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { describeGpu } from "../../targets/gpus.js";
import { toGpu } from "../../targets/target.js";
import { showCount, showCounted } from "../parts/numbers.js";
import { Empty, Unanswered } from "../parts/placeholder.js";
import { amendRoute, hrefTo, type Route, toKernel } from "../state/route.js";
import { useAnswer } from "../state/use-answer.js";
import type { Device, KernelSearch } from "../worker/protocol.js";
import { KERNEL_COLUMNS, type KernelColumn } from "./kernel-columns.js";
import { KernelGrid, rangeAround } from "./kernel-grid.js";
import type { ViewProps } from "./workspace.js";

/** Every kernel, to search and to sort. */
export function Kernels({ file, route, device }: ViewProps): VNode {
  const search = searchOf(route, device);
  const { gpu, onlyMissing, sort, descending } = search;
  const [selected, setSelected] = useState(route.selected);
  const [range, setRange] = useState(() => rangeAround(0));
  const {
    value: found,
    error,
    isPending,
  } = useAnswer(file, "kernels", { search, selected, ...range });
  const { kernels: all, notLinked } = file.overview;

  const sortBy = ({ key, isNumber = false }: KernelColumn): void => {
    const isDescending = key === sort ? !descending : isNumber;
    amendRoute({ sort: isDescending ? `-${key}` : key });
  };
  const openKernel = (key: string): void => {
    // So that Back returns to this kernel.
    amendRoute({ selected: key });
    location.hash = hrefTo(toKernel(key));
  };
  return (
    <section class="card kernels" aria-label="Kernels" aria-busy={isPending}>
      <div class="card-head">
        <input
          type="search"
          aria-label="Search the kernels"
          placeholder="Search by name or pattern"
          spellcheck={false}
          value={route.search}
          onInput={({ currentTarget }) => amendRoute({ search: currentTarget.value })}
        />
        {gpu && (
          <label class="check">
            <input
              type="checkbox"
              checked={onlyMissing}
              onChange={() => amendRoute({ only: onlyMissing ? "" : "missing" })}
            />
            Only missing
          </label>
        )}
        <p class="card-aside" role="status">
          {found && found.total !== all && `${showCount(found.total)} of `}
          {showCounted(all, "kernel")}
        </p>
      </div>
      {!found ? (
        <Unanswered error={error} />
      ) : found.total === 0 ? (
        <Empty tone="unknown" title={all > 0 ? "No kernel matches" : "This file has no kernels"}>
          {route.search && (
            <p class="muted">
              A name must have each word of the search, or match it with * as the wildcard.
            </p>
          )}
        </Empty>
      ) : (
        <KernelGrid
          columns={KERNEL_COLUMNS.filter(({ key }) => gpu || key !== "loads")}
          found={found}
          onSelect={setSelected}
          onRange={(next) => setRange((last) => (last.start === next.start ? last : next))}
          onSort={sortBy}
          onOpen={openKernel}
        />
      )}
      <p class="card-foot">
        {gpu
          ? `The figures are those of the images that ${describeGpu(toGpu(gpu))} loads. A kernel that it does not get has none.`
          : "Each figure is the highest of the kernel's images. Type your GPU to see its own."}{" "}
        The budget is the most registers that ptxas may give a thread.
        {notLinked > 0 &&
          ` Not listed: ${showCounted(notLinked, "kernel")} that no GPU loads until a program links the code.`}
      </p>
    </section>
  );
}

function searchOf(route: Route, device: Device): KernelSearch {
  const column = KERNEL_COLUMNS.find(({ key }) => key === route.sort.replace(/^-/, ""));
  return {
    gpu: device.gpu,
    driver: device.driver,
    text: route.search,
    onlyMissing: device.gpu !== undefined && route.only === "missing",
    sort: column?.key ?? "name",
    descending: route.sort.startsWith("-"),
  };
}
