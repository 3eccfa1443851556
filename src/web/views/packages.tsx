import type { VNode } from "preact";
import type { DoctorGpu } from "../../queries/doctor.js";
import {
  describeDevice,
  doctorNotes,
  ENVIRONMENT_VERDICTS,
  failedLibraries,
  failureGroups,
  packageTitle,
} from "../../report/doctor.js";
import { listedBriefly } from "../../text/phrase.js";
import { Card } from "../parts/card.js";
import { showCount, showCounted } from "../parts/numbers.js";
import { Empty, Unanswered } from "../parts/placeholder.js";
import { capitalized, Prose } from "../parts/prose.js";
import { Callout } from "../parts/status.js";
import { hrefTo, toPackage } from "../state/route.js";
import { useAnswer } from "../state/use-answer.js";
import type { OpenFile } from "../state/use-file.js";
import type { Device, Opened } from "../worker/protocol.js";
import { VERDICT_TONES, VerdictStatus } from "./coverage.js";
import { AskForGpu } from "./device-fields.js";

interface Props {
  readonly file: OpenFile;
  readonly device: Device;
}

/** A folder: the answer of `doctor`, and a row that opens each package. */
export function Packages({ file, device: { gpu, driver } }: Props): VNode {
  const { packages, diagnostics } = file.opened;
  if (packages.length === 0) {
    return (
      <div class="card">
        <Empty tone="unknown" title="No GPU code was found">
          <p>
            <Prose text={diagnostics[0]!.message} />
          </p>
        </Empty>
      </div>
    );
  }
  if (gpu !== undefined) return <Examined file={file} gpu={gpu} driver={driver} />;
  return (
    <div class="gpus">
      <AskForGpu text="Type your GPU above, to see whether these packages work on it." />
      <PackageTable opened={file.opened} />
    </div>
  );
}

function Examined({
  file,
  gpu,
  driver,
}: {
  readonly file: OpenFile;
  readonly gpu: string;
  readonly driver: string | undefined;
}): VNode {
  const {
    value: answer,
    error,
    isPending,
  } = useAnswer({ ...file, index: 0 }, "doctor", { gpu, driver });
  if (!answer) return <Unanswered error={error} />;
  return (
    <div class="gpus">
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
              <dd class="mono">
                {group.length > 1
                  ? listedBriefly(group.map(packageTitle), 3)
                  : failedLibraries(group[0]!)}
              </dd>
              <dt>Why</dt>
              <dd>
                <Prose text={`${group[0]!.why}.`} />
              </dd>
              <dt>Fix</dt>
              <dd>
                <Prose text={group[0]!.fix!} />
              </dd>
            </dl>
          ))}
          {doctorNotes([answer]).map((note) => (
            <p class="muted">
              <Prose text={note} />
            </p>
          ))}
        </div>
      </Card>
      <PackageTable opened={file.opened} answer={answer} isBusy={isPending} />
    </div>
  );
}

function PackageTable({
  opened,
  answer,
  isBusy = false,
}: {
  readonly opened: Opened;
  readonly answer?: DoctorGpu;
  readonly isBusy?: boolean;
}): VNode {
  return (
    <Card title={`${showCounted(opened.packages.length, "package")} with GPU code`} isBusy={isBusy}>
      <table class="gpu-table package-table">
        <thead>
          <tr>
            <th>Package</th>
            {answer && <th>Verdict</th>}
            <th class="number">Kernels</th>
          </tr>
        </thead>
        <tbody>
          {opened.packages.map((each, index) => (
            <tr>
              <th scope="row">
                <a href={hrefTo(toPackage(index))}>{packageTitle(each)}</a>
              </th>
              {answer && (
                <td>
                  <VerdictStatus verdict={answer.packages[index]!.verdict} />
                </td>
              )}
              <td class="number">{showCount(each.overview.kernels)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}
