import type { VNode } from "preact";
import { worstOf } from "../../analysis/load/verdict.js";
import type { PackageName } from "../../input/installed.js";
import type { DoctorGpu } from "../../queries/doctor.js";
import {
  describeDevice,
  doctorNotes,
  ENVIRONMENT_VERDICTS,
  failedLibraries,
  failureGroups,
  packageTitle,
} from "../../report/doctor.js";
import { Card } from "../parts/card.js";
import { showCount, showCounted } from "../parts/numbers.js";
import { Empty, Unanswered } from "../parts/placeholder.js";
import { capitalized, sentence } from "../parts/prose.js";
import { Callout } from "../parts/status.js";
import { type TableColumn, Table } from "../parts/table.js";
import { hrefTo, toPackage } from "../state/route.js";
import type { Devices } from "../state/typed.js";
import { useAnswer } from "../state/use-answer.js";
import type { OpenFile } from "../state/use-file.js";
import type { Opened } from "../worker/protocol.js";
import { VERDICT_TONES, VerdictStatus } from "./coverage.js";
import { AskForGpu } from "./device-fields.js";

interface Props {
  readonly file: OpenFile;
  readonly device: Devices;
}

/** A folder: the answer of `doctor`, and a row that opens each package. */
export function Packages({ file, device }: Props): VNode {
  const { packages, diagnostics, hasHostProblems, notes } = file.opened;
  const unread = notes.map((note) => <p class="muted">{sentence(note)}</p>);
  if (packages.length === 0 && !hasHostProblems) {
    return (
      <div class="card">
        <Empty tone="unknown" title="No GPU code was found">
          <p>{sentence(diagnostics[0]!.message)}</p>
          {unread}
        </Empty>
      </div>
    );
  }
  if (device.all.length > 0) return <Examined file={file} device={device} />;
  return (
    <div class="gpus">
      <div class="stack">
        <AskForGpu text="Type your GPU above, to see whether these packages work on it." />
        {unread}
      </div>
      <PackageTable opened={file.opened} />
    </div>
  );
}

function Examined({ file, device: { all: gpu, driver } }: Props): VNode {
  const {
    value: answers,
    error,
    isPending,
  } = useAnswer({ ...file, index: 0 }, "doctor", { gpu, driver });
  return (
    <div class="gpus">
      <div class="stack">
        {answers?.map((answer) => <Diagnosis answer={answer} isPending={isPending} />) ?? (
          <Unanswered error={error} />
        )}
      </div>
      <PackageTable opened={file.opened} answers={answers} isBusy={isPending} />
    </div>
  );
}

function Diagnosis({
  answer,
  isPending,
}: {
  readonly answer: DoctorGpu;
  readonly isPending: boolean;
}): VNode {
  return (
    <Card title={describeDevice(answer)} isBusy={isPending}>
      <div class="card-body">
        <div class="verdict" role="status">
          <Callout tone={VERDICT_TONES[answer.verdict]}>
            <strong>{capitalized(ENVIRONMENT_VERDICTS[answer.verdict])}</strong>
          </Callout>
        </div>
        {failureGroups(answer).map((group) => (
          <dl class="problem">
            <dt>In</dt>
            <dd>
              {group.map((each) => (
                <div>
                  <b>{packageTitle(each)}</b>{" "}
                  <span class="mono muted">{failedLibraries(each)}</span>
                </div>
              ))}
            </dd>
            <dt>Why</dt>
            <dd>{sentence(`${group[0]!.why}.`)}</dd>
            <dt>Fix</dt>
            <dd>{sentence(group[0]!.fix!)}</dd>
          </dl>
        ))}
        {doctorNotes([answer]).map((note) => (
          <p class="muted">{sentence(note)}</p>
        ))}
      </div>
    </Card>
  );
}

function PackageTable({
  opened,
  answers = [],
  isBusy = false,
}: {
  readonly opened: Opened;
  readonly answers?: readonly DoctorGpu[] | undefined;
  readonly isBusy?: boolean;
}): VNode {
  const verdictColumn = ({ name, capability, packages }: DoctorGpu): TableColumn<PackageName> => [
    answers.length > 1 ? (name ?? capability) : "Verdict",
    (each) => {
      const own = packages.filter((other) => packageTitle(other) === packageTitle(each));
      return <VerdictStatus verdict={worstOf(own.map(({ verdict }) => verdict))} />;
    },
  ];
  return (
    <Card title={`${showCounted(opened.packages.length, "package")} with GPU code`} isBusy={isBusy}>
      <Table
        class="gpu-table package-table"
        rows={opened.packages}
        columns={[
          ["Package", (each, index) => <a href={hrefTo(toPackage(index))}>{packageTitle(each)}</a>],
          ...answers.map(verdictColumn),
          ["Kernels", ({ overview }) => showCount(overview.kernels), "number"],
        ]}
      />
    </Card>
  );
}
