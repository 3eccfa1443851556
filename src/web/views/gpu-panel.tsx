import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { CUDA_ERRORS } from "../../report/sentences/failure.js";
import { isForOtherGpus } from "../../analysis/load/verdict.js";
import { sum } from "../../text/group.js";
import { printable } from "../../text/phrase.js";
import { Card } from "../parts/card.js";
import { showCount, showCounted } from "../parts/numbers.js";
import { Unanswered } from "../parts/placeholder.js";
import { sentence } from "../parts/prose.js";
import { Callout } from "../parts/status.js";
import { hrefTo, toKernel, toView } from "../state/route.js";
import { useAnswer } from "../state/use-answer.js";
import type { OpenPackage } from "../state/use-file.js";
import { type GpuAnswer, MAX_PROBLEMS } from "../worker/protocol.js";
import { VERDICT_TONES, workingDrivers } from "./coverage.js";

interface Props {
  readonly file: OpenPackage;
  readonly gpu: string;
  readonly driver: string | undefined;
}

/** One GPU: what loads, what does not, why, and the way out. */
export function GpuPanel({ file, gpu, driver }: Props): VNode {
  const { value: answer, error, isPending } = useAnswer(file, "gpu", { gpu, driver });
  const verdict = useRef<HTMLDivElement>(null);
  // The row that was selected may be far below the panel.
  useEffect(() => {
    verdict.current?.scrollIntoView({ block: "nearest" });
  }, [answer?.capability]);
  if (!answer) return <Unanswered error={error} />;

  const { capability, name, names, generation, notes } = answer;
  const drivers = workingDrivers(answer);
  const problems = answer.problems.filter(({ cause }) => !isForOtherGpus(cause, answer.verdict));
  const missing = sum(problems.map((problem) => problem.missing));
  const forOthers = sum(answer.problems.map((problem) => problem.missing)) - missing;
  return (
    <Card
      title={name ?? names[0] ?? generation}
      aside={`${generation}, capability ${capability}`}
      isBusy={isPending}
    >
      <div class="card-body">
        <div ref={verdict} class="verdict" role="status">
          <Callout tone={VERDICT_TONES[answer.verdict]}>
            <strong>{verdictOf(answer)}</strong>
            {answer.loads && <p>From: {answer.summary}</p>}
            {drivers && <p>Drivers: {drivers}</p>}
          </Callout>
        </div>
        {forOthers > 0 && (
          <p class="muted">
            {showCounted(forOthers, "kernel")} {forOthers === 1 ? "is" : "are"} meant for other
            GPUs.
          </p>
        )}
        {notes.map((note) => (
          <p class="muted">{sentence(note)}</p>
        ))}
        {problems.slice(0, MAX_PROBLEMS).map((problem) => (
          <Problem problem={problem} />
        ))}
        {problems.length > MAX_PROBLEMS && (
          <p class="muted">
            And {showCounted(problems.length - MAX_PROBLEMS, "smaller problem")}. Open a missing
            kernel to see its reason.
          </p>
        )}
        {missing > 0 && (
          <a class="button" href={hrefTo({ ...toView("kernels"), only: "missing", search: "" })}>
            List all missing kernels
          </a>
        )}
      </div>
    </Card>
  );
}

function verdictOf({ verdict, served, missing }: GpuAnswer): string {
  switch (verdict) {
    case "yes":
      return served === 0 ? "Yes: the code loads, and has no kernels" : "Yes: all kernels load";
    case "likely":
      return "Likely: it is built for this GPU";
    case "unknown":
      return "Unknown: a part of the code cannot be read";
    case "partly":
      return !served || missing === null
        ? "Partly: some kernels do not load"
        : `Partly: only ${showCount(served)} of ${showCounted(served + missing, "kernel")} can load`;
    case "no":
      return "No kernel loads";
  }
}

function Problem({ problem }: { readonly problem: GpuAnswer["problems"][number] }): VNode {
  const { member, missing, examples, error, why, fix, cause } = problem;
  return (
    <dl class="problem">
      {member !== null && (
        <>
          <dt>In</dt>
          <dd class="mono">{printable(member)}</dd>
        </>
      )}
      {cause !== "unread" && (
        <>
          <dt>Error</dt>
          <dd>
            “{CUDA_ERRORS[error]}”<div class="mono muted">{error}</div>
          </dd>
        </>
      )}
      <dt>Why</dt>
      <dd>{sentence(`${why}.`)}</dd>
      <dt>Fix</dt>
      <dd>{sentence(fix)}</dd>
      {missing > 0 && (
        <>
          <dt>Missing</dt>
          <dd>
            <ul class="names">
              {examples.map(({ key, label, demangled }) => (
                <li>
                  <a href={hrefTo(toKernel(key))} title={demangled}>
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
