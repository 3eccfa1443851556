import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { packageTitle } from "../../report/doctor.js";
import type { SurveyOverview } from "../../queries/overview.js";
import { describeGpu } from "../../targets/gpus.js";
import { toGpu } from "../../targets/target.js";
import { showCount, showCounted } from "../parts/numbers.js";
import { OpenButton } from "../parts/open-button.js";
import { Empty } from "../parts/placeholder.js";
import { sentence } from "../parts/prose.js";
import { Callout } from "../parts/status.js";
import { hrefTo, type Route, toPackage, toView, VIEWS } from "../state/route.js";
import { type Devices, devicesOf } from "../state/typed.js";
import type { OpenFile, OpenPackage } from "../state/use-file.js";
import type { Source } from "../worker/protocol.js";
import { DeviceFields } from "./device-fields.js";
import { Diagnostics } from "./diagnostics.js";
import { Gpus } from "./gpus.js";
import { Kernel } from "./kernel.js";
import { Kernels } from "./kernels.js";
import { Packages } from "./packages.js";
import { Size } from "./size.js";

interface Props {
  readonly file: OpenFile;
  readonly route: Route;
  readonly onEdit: (text: string) => void;
  readonly onOpen: (source: Source) => void;
}

/** What each view of a package gets. */
export interface ViewProps {
  readonly file: OpenPackage;
  readonly route: Route;
  readonly device: Devices;
}

type View = (typeof VIEWS)[number];

/** An open file or folder: its views, and the GPU and the driver that they all share. */
export function Workspace({ file, route, onEdit, onOpen }: Props): VNode {
  const { isFolder, packages } = file.opened;
  const index = isFolder ? parseInt(route.package) : 0;
  const own = packages[index] && { ...file, index, overview: packages[index].overview };
  const view = VIEWS.find((each) => each === route.view) ?? "";
  const device = devicesOf(route);
  const main = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    scrollTo(0, 0);
    // What had the focus may have gone with the last view.
    if (document.activeElement === document.body) main.current!.focus({ preventScroll: true });
  }, [view, route.kernel, route.package]);

  const content = (): VNode | null => {
    if (own && view === "diagnostics") return null;
    if (own && !own.overview.hasCode) return <NoCode overview={own.overview} onOpen={onOpen} />;
    if (!device) return <NoDevice />;
    if (!own) return <Packages file={file} device={device} />;
    return <PackageView key={index} view={view} file={own} route={route} device={device} />;
  };
  return (
    <>
      <div class="toolbar">
        <Tabs file={own} view={view} isFolder={isFolder} />
        <DeviceFields route={route} />
      </div>
      <main ref={main} class="workspace" tabIndex={-1}>
        {isFolder && own && <h2 class="package-title">{packageTitle(packages[index]!)}</h2>}
        {file.failure && (
          <div role="alert">
            <Callout tone="bad">
              <strong>Cannot read this text.</strong> {sentence(file.failure)} The answers here are
              for the text before it.
            </Callout>
          </div>
        )}
        {content()}
        {/* The editor stays in the page, or the browser would forget what there is to undo. */}
        {own && (view === "diagnostics" || own.text !== undefined) && (
          <Diagnostics file={own} route={route} isHidden={view !== "diagnostics"} onEdit={onEdit} />
        )}
      </main>
    </>
  );
}

function Tabs({
  file,
  view,
  isFolder,
}: {
  readonly file: OpenPackage | undefined;
  readonly view: View;
  readonly isFolder: boolean;
}): VNode {
  const tab = (to: View, title: string, count?: number): VNode => (
    <a href={hrefTo({ ...toView(to), show: "" })} aria-current={view === to ? "page" : undefined}>
      {title} {count !== undefined && <span class="count">{showCount(count)}</span>}
    </a>
  );
  return (
    <nav aria-label="Views">
      {isFolder && (
        <a href={hrefTo(toPackage(undefined))} aria-current={file ? undefined : "page"}>
          Packages
        </a>
      )}
      {file && (
        <>
          {tab("", "Where it runs")}
          {tab("kernels", "Kernels", file.overview.kernels)}
          {tab("size", "Size")}
          {tab(
            "diagnostics",
            "Diagnostics",
            file.text === "" ? 0 : file.overview.errors + file.overview.warnings,
          )}
        </>
      )}
    </nav>
  );
}

function PackageView({ view, ...props }: ViewProps & { readonly view: View }): VNode {
  const { file, route, device } = props;
  const { errors, isDamaged } = file.overview;
  return (
    <>
      {(errors > 0 || isDamaged) && (
        <Callout tone="warning">
          {isDamaged
            ? "A part of this file is damaged or was not read, so no answer here is complete."
            : `This file has ${showCounted(errors, "error")}, which can change these answers.`}{" "}
          <a href={hrefTo(toView("diagnostics"))}>See the diagnostics</a>
        </Callout>
      )}
      {view === "kernels" && device.all.length > 1 && (
        <nav class="trail" aria-label="Your GPUs">
          {device.all.map((gpu) =>
            gpu === device.gpu ? <b>{gpu}</b> : <a href={hrefTo({ show: gpu })}>{gpu}</a>,
          )}
        </nav>
      )}
      {view !== "" && device.gpu === route.show && !device.all.includes(route.show) && (
        <Callout tone="unknown">
          This is for {describeGpu(toGpu(route.show))}, which you selected in the table.{" "}
          <a href={hrefTo({ show: "" })}>
            {route.gpu ? "Show it for your GPU" : "Show it for no GPU"}
          </a>
        </Callout>
      )}
      {view === "" ? (
        <Gpus {...props} />
      ) : view === "size" ? (
        <Size {...props} />
      ) : route.kernel ? (
        <Kernel key={route.kernel} {...props} />
      ) : (
        <Kernels {...props} />
      )}
    </>
  );
}

function NoDevice(): VNode {
  return (
    <div class="card">
      <Empty tone="unknown" title="No answer yet">
        <p class="muted">
          The GPU or the driver above is not valid. Complete it, or leave it empty.
        </p>
      </Empty>
    </div>
  );
}

function NoCode({
  overview,
  onOpen,
}: Pick<Props, "onOpen"> & { readonly overview: SurveyOverview }): VNode {
  const cause = overview.diagnostics.find(({ severity }) => severity === "error");
  return (
    <div class="card">
      <Empty tone="bad" title="No GPU code could be read from this file">
        {cause && (
          <p>
            {/* Only a diagnostic of a container has a member. Anything else was read as text. */}
            {cause.member === undefined &&
              "It is neither a binary of a known format nor PTX that can be read. As PTX, its first error is: "}
            {sentence(cause.message)}
          </p>
        )}
        {overview.isDamaged && (
          <p class="verdict">
            The verdict is <b>unknown</b> for every GPU, because the file is damaged or was not
            read.
          </p>
        )}
        <p class="muted">The page reads wheels, libraries, objects, fatbins, cubins and PTX.</p>
        <div class="actions">
          <OpenButton label="Choose another file" isPrimary onOpen={onOpen} />
          <a class="button" href={hrefTo(toView("diagnostics"))}>
            See the diagnostics
          </a>
        </div>
      </Empty>
    </div>
  );
}
