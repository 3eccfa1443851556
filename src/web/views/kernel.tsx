import type { VNode } from "preact";
import { describeImage } from "../../analysis/load/select-image.js";
import type { ListedKernel } from "../../model/kernel.js";
import { showBlock, showCluster } from "../../report/figures.js";
import { printableLines } from "../../report/theme.js";
import type { KernelDetail } from "../../queries/kernel-detail.js";
import { describeGpu } from "../../targets/gpus.js";
import { toGpu } from "../../targets/target.js";
import { printable } from "../../text/phrase.js";
import { Card, Scroller } from "../parts/card.js";
import { Icon } from "../parts/icon.js";
import { NO_VALUE, showCount, showSize } from "../parts/numbers.js";
import { Unanswered } from "../parts/placeholder.js";
import { Callout } from "../parts/status.js";
import { Table } from "../parts/table.js";
import { hrefTo, toView } from "../state/route.js";
import { useAnswer } from "../state/use-answer.js";
import { Launch } from "./launch.js";
import { Parameters } from "./parameters.js";
import type { ViewProps } from "./workspace.js";

const LONGEST_REPEATED_NAME = 32;

/** One kernel: its figures, a launch, its parameters, its header and its images. */
export function Kernel({ file, route, device }: ViewProps): VNode {
  const asked = { gpu: device.gpu, driver: device.driver, key: route.kernel };
  const { value: detail, error, isPending } = useAnswer(file, "kernel", asked);
  const back = (
    <a class="back" href={hrefTo(toView("kernels"))}>
      <Icon name="back" /> All kernels
    </a>
  );
  if (!detail) {
    return (
      <>
        {back}
        <Unanswered error={error} />
      </>
    );
  }

  const { name, demangled, label, kernel, header, layout, copies, capability } = detail;
  return (
    <div class="kernel" aria-busy={isPending}>
      <div class="kernel-title">
        {back}
        <h2>{label}</h2>
        {label !== name && (
          <details>
            <summary>Full name and symbol</summary>
            <p class="mono">{demangled}</p>
            {demangled !== name && <p class="mono muted">{printable(name)}</p>}
          </details>
        )}
      </div>
      {device.gpu && !copies.some(({ isLoaded }) => isLoaded) && (
        <Callout tone="unknown">
          {describeGpu(toGpu(capability))} loads no image of this kernel that can be read. These are
          the figures of the {imageOf(kernel)}.
        </Callout>
      )}
      {device.gpu || copies.length === 1 ? (
        <Figures kernel={kernel} image={imageOf(kernel)} />
      ) : (
        <Figures kernel={detail.highest} image={`highest of ${copies.length}`} />
      )}
      <Launch file={file} route={route} device={device} gpu={device.gpu ?? capability} />
      <div class="columns">
        <Parameters layout={layout} arch={kernel.arch} />
        <div class="stack">
          {header !== null && <Header text={header} name={name} />}
          <Copies copies={copies} />
        </div>
      </div>
    </div>
  );
}

function Figures({
  kernel,
  image,
}: {
  readonly kernel: ListedKernel;
  readonly image: string;
}): VNode {
  const figures = {
    Image: image,
    Block: showBlock(kernel) ?? "any",
    Cluster: showCluster(kernel) || NO_VALUE,
    Registers: showCount(kernel.registers),
    "Register budget": showCount(kernel.registerBudget),
    "Static shared": showSize(kernel.sharedBytes),
    Stack: showSize(kernel.stackBytes),
    Spills: showCount(kernel.spills ?? null),
    Code: showSize(kernel.codeBytes),
  };
  return (
    <dl class="card figures">
      {Object.entries(figures).map(([title, value]) => (
        <div>
          <dt>{title}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function Header({ text, name }: { readonly text: string; readonly name: string }): VNode {
  // A compiler repeats the symbol in each parameter, which pushes the rest out of sight.
  const short =
    name.length > LONGEST_REPEATED_NAME ? text.replaceAll(`${name}_param_`, "…_param_") : text;
  const parts = printableLines(short).split(/((?<=^|\s)\.\w+)/);
  return (
    <Card title="Header" aside={short !== text && "… stands for the kernel's symbol"}>
      <Scroller label="The header in PTX">
        <pre class="source">
          {parts.map((part, index) =>
            index % 2 === 1 ? <span class="keyword">{part}</span> : part,
          )}
        </pre>
      </Scroller>
    </Card>
  );
}

function Copies({ copies }: Pick<KernelDetail, "copies">): VNode {
  const members = [...new Set(copies.flatMap(({ member }) => member ?? []))];
  return (
    <Card title="Images" aside={members.length === 1 && printable(members[0]!)}>
      <Scroller label="The kernel in each image">
        <Table
          rows={copies}
          columns={[
            ["Image", (copy) => [imageOf(copy), copy.isLoaded && <span class="tag">loaded</span>]],
            ["Registers", ({ registers }) => showCount(registers), "number"],
            ["Shared", ({ sharedBytes }) => showSize(sharedBytes), "number"],
            ["Stack", ({ stackBytes }) => showSize(stackBytes), "number"],
            ["Spills", ({ spills }) => showCount(spills ?? null), "number"],
            ["Code", ({ codeBytes }) => showSize(codeBytes), "number"],
            members.length > 1 && ["In", ({ member }) => printable(member ?? ""), "mono"],
          ]}
        />
      </Scroller>
    </Card>
  );
}

function imageOf({ image, target, arch }: ListedKernel): string {
  return describeImage({ kind: image, arch: image === "ptx" ? target : arch });
}
