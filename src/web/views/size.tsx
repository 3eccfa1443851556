import type { ComponentChildren, VNode } from "preact";
import type { SizeNode } from "../../analysis/size/tree.js";
import { type SizeRow, OTHER } from "../../analysis/size/views.js";
import type { SizeAdvice } from "../../report/sentences/saving.js";
import { savingOf, sizeSummary } from "../../report/size.js";
import { describeGpu } from "../../targets/gpus.js";
import { toGpu } from "../../targets/target.js";
import { printable, listed } from "../../text/phrase.js";
import { Card, Scroller } from "../parts/card.js";
import { showSize } from "../parts/numbers.js";
import { Unanswered } from "../parts/placeholder.js";
import { capitalized, sentence } from "../parts/prose.js";
import { Callout } from "../parts/status.js";
import { type TableColumn, Table } from "../parts/table.js";
import { hrefTo, toView } from "../state/route.js";
import { useAnswer } from "../state/use-answer.js";
import { Treemap } from "./treemap.js";
import type { ViewProps } from "./workspace.js";

/** Where the bytes go, from library to architecture to template, and what could go. */
export function Size({ file, route, device }: ViewProps): VNode {
  const gpus =
    device.gpu === undefined || device.all.includes(device.gpu) ? device.all : [device.gpu];
  const { value, error, isPending } = useAnswer(file, "size", { gpu: gpus });
  if (!value) return <Unanswered error={error} />;
  const { result, tree } = value;
  const [trail, indexes] = [[tree], [] as number[]];
  for (const index of route.within.match(/\d+/g) ?? []) {
    const child = trail.at(-1)!.children[Number(index)];
    if (!child?.children.length) break;
    trail.push(child);
    indexes.push(Number(index));
  }
  const node = trail.at(-1)!;
  const linkTo = (path: readonly number[]): string => hrefTo({ within: path.join(".") });
  const partOf = ({ name, children }: SizeNode, index: number): ComponentChildren =>
    children.length > 0 ? (
      <a href={linkTo([...indexes, index])}>{printable(name)}</a>
    ) : (
      printable(name)
    );
  const sizes: TableColumn<{ readonly bytes: number }>[] = [
    ["Size", ({ bytes }) => showSize(bytes), "number"],
    ["Share", ({ bytes }) => `${((100 * bytes) / tree.bytes).toFixed(1)}%`, "number"],
  ];
  return (
    <div class="sizes">
      <Card title="Size" aside={capitalized(sizeSummary(result))}>
        <nav class="trail" aria-label="Levels">
          {trail.map((each, depth) =>
            each === node ? (
              <b>{printable(each.name)}</b>
            ) : (
              <a href={linkTo(indexes.slice(0, depth))}>{printable(each.name)}</a>
            ),
          )}
        </nav>
        <Treemap node={node} onEnter={(index) => (location.hash = linkTo([...indexes, index]))} />
        <Scroller label="The parts by size">
          <Table class="size-table" rows={node.children} columns={[["Part", partOf], ...sizes]} />
        </Scroller>
      </Card>
      <Card
        title="What can go"
        aside={
          gpus.length > 0
            ? `if only ${listed(gpus.map((gpu) => describeGpu(toGpu(gpu))))} ${gpus.length > 1 ? "matter" : "matters"}`
            : "with every GPU kept"
        }
        isBusy={isPending}
      >
        {result.diagnostics.map(({ message }) => (
          <div class="card-body">
            <Callout tone="warning">{sentence(message)}</Callout>
          </div>
        ))}
        {result.advice.map((advice) => (
          <Advice advice={advice} />
        ))}
        <p class="card-foot">
          {result.advice.length === 0
            ? "Nothing was found that could go."
            : "The savings overlap, so they do not add up."}
        </p>
      </Card>
      <Card title="The largest templates" aside="in all libraries and architectures">
        <Scroller label="The templates by size">
          <Table
            class="template-table"
            rows={result.templates!}
            columns={[["Template", templateOf], ...sizes]}
          />
        </Scroller>
      </Card>
    </div>
  );
}

function templateOf({ name }: SizeRow): ComponentChildren {
  const href = hrefTo({ ...toView("kernels"), search: name, sort: "-code" });
  return name === OTHER ? name : <a href={href}>{printable(name)}</a>;
}

function Advice({ advice }: { readonly advice: SizeAdvice }): VNode {
  return (
    <div class="card-body advice">
      <p>
        <b>{savingOf(advice)}</b> {sentence(advice.what)}
      </p>
      <ul>
        {advice.how.map((step) => (
          <li>{sentence(step)}</li>
        ))}
      </ul>
      <p class="muted">Cost: {sentence(advice.cost)}</p>
    </div>
  );
}
