import type { VNode } from "preact";
import { parseHostArguments } from "../../analysis/args/host-arguments.js";
import { showShape } from "../../analysis/kernel/shape.js";
import type { LaunchCurves } from "../../analysis/launch/occupancy-steps.js";
import { parseByteSize, parseCount, parseShape } from "../../analysis/launch/parse-sizes.js";
import type { LaunchResult } from "../../queries/judge-launch.js";
import { showBytes } from "../../report/figures.js";
import { launchFacts, launchVerdict } from "../../report/launch.js";
import { counted } from "../../text/phrase.js";
import { Card } from "../parts/card.js";
import { Field } from "../parts/field.js";
import { showCounted } from "../parts/numbers.js";
import { Unanswered } from "../parts/placeholder.js";
import { capitalized, sentence } from "../parts/prose.js";
import { Callout, Status } from "../parts/status.js";
import { typed } from "../state/typed.js";
import { useAnswer } from "../state/use-answer.js";
import { OccupancyChart } from "./occupancy-chart.js";
import type { ViewProps } from "./workspace.js";

/** A launch to fill in, with its verdict and its occupancy. */
export function Launch({ file, route, device, gpu }: ViewProps & { readonly gpu: string }): VNode {
  const form = {
    block: typed(route.block, parseShape),
    grid: typed(route.grid, parseShape),
    cluster: typed(route.cluster, parseShape),
    shared: typed(route.shared, parseByteSize),
    registers: typed(route.registers, parseCount),
    args: typed(route.args, parseHostArguments),
  };
  const { value, error, isPending } = useAnswer(file, "launch", {
    kernel: route.kernel,
    gpu,
    driver: device.driver,
    block: form.block.value,
    grid: form.grid.value,
    cluster: form.cluster.value,
    dynamicShared: form.shared.value,
    registers: form.registers.value,
    args: form.args.value && route.args.trim(),
  });
  const result = value?.result;
  const isValid = Object.values(form).every((field) => field.error === undefined);

  const field = (name: keyof typeof form, label: string, placeholder: string): VNode => (
    <Field {...{ route, name, label, placeholder }} error={form[name].error} />
  );
  return (
    <Card
      title="Launch"
      aside={!device.gpu && "On a GPU that the kernel was built for. Type yours above."}
      isBusy={isPending}
    >
      <div class="launch">
        <div class="launch-form">
          {field("block", "Block", result ? showShape(result.block) : "")}
          {field("grid", "Grid", "not checked")}
          {field("cluster", "Cluster", result?.cluster ? showShape(result.cluster) : "none")}
          {field("shared", "Dynamic shared", "0, or such as 32K")}
          {field("registers", "Registers", String(result?.occupancy?.registers ?? ""))}
          {field("args", "Arguments", "such as ptr,f32,i32")}
        </div>
        {!isValid ? (
          <div class="launch-answer">
            <Callout tone="unknown">Complete the form to get a verdict.</Callout>
          </div>
        ) : result ? (
          <Verdict result={result} />
        ) : (
          <Unanswered error={error} />
        )}
      </div>
      {isValid && value?.curves && <Charts curves={value.curves} />}
      {isValid && value?.curves && result?.launches === false && (
        <p class="card-foot">The launch fails. The charts show only what would fit on an SM.</p>
      )}
      {isValid && result && <Details result={result} />}
    </Card>
  );
}

function Verdict({ result }: { readonly result: LaunchResult }): VNode {
  const { verdict, style, rest } = launchVerdict(result);
  const { diagnostics } = result;
  return (
    <div class="launch-answer">
      <div class="verdict" role="status">
        <Callout tone={style === "green" ? "good" : style === "red" ? "bad" : "warning"}>
          <strong>{capitalized(verdict)}</strong> {rest}
        </Callout>
      </div>
      {diagnostics.map(({ severity, message, rule }) => (
        <p>
          <Status tone={severity === "error" ? "bad" : "warning"}>{capitalized(severity)}:</Status>{" "}
          {sentence(message)} <span class="rule">{rule}</span>
        </p>
      ))}
      {!!result.maxThreads && (
        <p>
          The largest block that{" "}
          {result.occupancy?.registersAssumed ? "is sure to launch" : "launches"} has{" "}
          {showCounted(result.maxThreads, "thread")}.
        </p>
      )}
    </div>
  );
}

/** Below the charts, so that those are on the first screen. */
function Details({ result }: { readonly result: LaunchResult }): VNode {
  const { assumptions } = result;
  return (
    <div class="launch-answer">
      {launchFacts(result).map((fact) => (
        <p>{sentence(fact)}</p>
      ))}
      {assumptions.length > 0 && (
        <div class="assumptions">
          <h3>Assumed</h3>
          <ul>
            {assumptions.map((text) => (
              <li>{sentence(text)}</li>
            ))}
          </ul>
        </div>
      )}
    </div>
  );
}

function Charts({ curves }: { readonly curves: LaunchCurves }): VNode {
  return (
    <div class="charts">
      <OccupancyChart title="block size" show={(n) => counted(n, "thread")} {...curves.threads} />
      <OccupancyChart
        title="registers"
        show={(n) => counted(n, "register")}
        {...curves.registers}
      />
      {curves.sharedBytes.curve.length > 1 && (
        <OccupancyChart title="shared memory" show={showBytes} inKiB {...curves.sharedBytes} />
      )}
    </div>
  );
}
