import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { CUDA_ERRORS } from "../../analysis/load/describe-failure.js";
import { showDrivers } from "../../report/compat.js";
import { printable } from "../../text/phrase.js";
import { Card } from "../parts/card.js";
import { showCount, showCounted } from "../parts/numbers.js";
import { Unanswered } from "../parts/placeholder.js";
import { Prose } from "../parts/prose.js";
import { Callout } from "../parts/status.js";
import { hrefTo, toKernel, toView } from "../state/route.js";
import { useAnswer } from "../state/use-answer.js";
import type { OpenFile } from "../state/use-file.js";
import type { GpuAnswer } from "../worker/protocol.js";
import { COVERAGE_TONES } from "./coverage.js";

interface Props {
  readonly file: OpenFile;
  readonly gpu: string;
  readonly driver: string | undefined;
}

/** A wheel can have a problem in each of hundreds of members. The largest come first. */
const MAX_PROBLEMS = 5;

/** One GPU: what loads, what does not, why, and the way out. */
export function GpuPanel({ file, gpu, driver }: Props): VNode {
  const { value: answer, error, isPending } = useAnswer(file, "gpu", { gpu, driver });
  const verdict = useRef<HTMLDivElement>(null);
  // The row that was selected may be far below the panel.
  useEffect(() => {
    verdict.current?.scrollIntoView({ block: "nearest" });
  }, [answer?.capability]);
  if (!answer) return <Unanswered error={error} />;

  const { capability, name, names, generation, kernels, problems, notes, missing } = answer;
  const drivers = showDrivers(answer);
  return (
    <Card
      title={name ?? names[0] ?? generation}
      aside={`${generation}, capability ${capability}`}
      isBusy={isPending}
    >
      <div class="card-body">
        <div ref={verdict} class="verdict" role="status">
          <Callout tone={COVERAGE_TONES[kernels]}>
            <strong>{verdictOf(answer)}</strong>
            {answer.loads && <p>Best image: {answer.reason}</p>}
            {drivers && <p>Drivers: {drivers}</p>}
          </Callout>
        </div>
        {notes.map((note) => (
          <p class="muted">
            <Prose text={note} />
          </p>
        ))}
        {problems.slice(0, MAX_PROBLEMS).map((problem) => (
          <Problem problem={problem} gpu={gpu} />
        ))}
        {problems.length > MAX_PROBLEMS && (
          <p class="muted">
            And {showCounted(problems.length - MAX_PROBLEMS, "smaller problem")}. Open a missing
            kernel to see its reason.
          </p>
        )}
        {!!missing && (
          <a
            class="button"
            href={hrefTo({ ...toView("kernels"), gpu, only: "missing", search: "", row: "" })}
          >
            List all missing kernels
          </a>
        )}
      </div>
    </Card>
  );
}

function verdictOf({ kernels, served, missing }: GpuAnswer): string {
  switch (kernels) {
    case "all":
      return served ? "All kernels load" : "The code loads, and has no kernels";
    case "some":
      return served === null || missing === null
        ? "Only some kernels load"
        : `Only ${showCount(served)} of ${showCounted(served + missing, "kernel")} can load`;
    case "none":
      return "No kernel loads";
    case "unknown":
      return "Some or all kernels load";
  }
}

interface ProblemProps {
  readonly problem: GpuAnswer["problems"][number];
  readonly gpu: string;
}

function Problem({ problem, gpu }: ProblemProps): VNode {
  const { member, missing, examples, error, why, fix } = problem;
  return (
    <dl class="problem">
      {member !== null && (
        <>
          <dt>In</dt>
          <dd class="mono">{printable(member)}</dd>
        </>
      )}
      <dt>Error</dt>
      <dd>
        “{CUDA_ERRORS[error]}”<div class="mono muted">{error}</div>
      </dd>
      <dt>Why</dt>
      <dd>
        <Prose text={`${why}.`} />
      </dd>
      <dt>Fix</dt>
      <dd>
        <Prose text={fix} />
      </dd>
      {missing > 0 && (
        <>
          <dt>Missing</dt>
          <dd>
            <ul class="names">
              {examples.map(({ name, label, demangled }) => (
                <li>
                  <a href={hrefTo({ ...toKernel(name), gpu })} title={demangled}>
                    {label}
                  </a>
                </li>
              ))}
            </ul>
            {missing > examples.length && (
              <span class="muted">and {showCount(missing - examples.length)} more</span>
            )}
          </dd>
        </>
      )}
    </dl>
  );
}
