import { inventoryOf } from "../../analysis/load/inventory.js";
import { ByteSource } from "../../binary/byte-source.js";
import { Folder } from "../../input/folder.js";
import { Doctor } from "../../queries/doctor.js";
import { surveyIn } from "../../report/page.js";
import { overviewOf } from "../../queries/overview.js";
import { unpackSurveys } from "../../report/page-data.js";
import { surveyInput, type Surveys, isPage } from "../../queries/report.js";
import { UsageError } from "../../text/usage-error.js";
import { type Answers, answersFor } from "./answers.js";
import type { Answer, Asked, Question, Reply, Request, Source } from "./protocol.js";

const PROGRESS_INTERVAL_MS = 80;

let read: { readonly surveys: Surveys; readonly answers: readonly Answers[] } | undefined;
/** One request at a time, so that none is answered from a survey that is being replaced. */
let queue = Promise.resolve();

self.onmessage = ({ data: request }: MessageEvent<Request>): void => {
  const { id } = request;
  queue = queue.then(async () => {
    try {
      send({ kind: "answer", id, answer: await answer(request) });
    } catch (failure) {
      const message = failure instanceof Error ? failure.message : String(failure);
      send({ kind: "failure", id, message });
    }
  });
};

async function answer({ question, asked, about }: Request): Promise<Answer<Question>> {
  // The client's `ask` has checked that the question and its options belong together.
  if (question === "doctor") {
    const doctor = new Doctor(asked as Asked<"doctor">);
    const packages = read!.surveys.packages.map((each) =>
      doctor.judge(each, read!.surveys.compatibility),
    );
    return doctor.report({ ...read!.surveys, packages }).gpus[0]!;
  }
  if (question !== "read") return read!.answers[about]![question](asked as never);
  const surveys = await surveysOf(asked as Source);
  const inventories = surveys.packages.map((each) => inventoryOf(each));
  read = {
    surveys,
    answers: surveys.packages.map((each, index) => answersFor(each, inventories[index]!)),
  };
  return {
    ...surveys.result,
    isFolder: surveys.isFolder,
    packages: surveys.packages.map((each, index) => ({
      name: each.name,
      version: each.version,
      overview: overviewOf(each, inventories[index]!),
    })),
  };
}

async function surveysOf(source: Source): Promise<Surveys> {
  if ("base64" in source) {
    return unpackSurveys(source.base64).catch((failure: unknown) => {
      throw failure instanceof UsageError
        ? failure
        : new Error("the results in this page are damaged. Write the report again.");
    });
  }
  const base64 =
    source instanceof File &&
    (await isPage(ByteSource.of(source))) &&
    surveyIn(await source.text());
  if (base64) return surveysOf({ base64 });
  let [nextAt, most] = [0, 0];
  const onProgress = (bytes: number, total = Infinity): void => {
    if (performance.now() < nextAt) return;
    nextAt = performance.now() + PROGRESS_INTERVAL_MS;
    send({ kind: "progress", share: (most = Math.max(most, bytes / total)) });
  };
  return surveyInput(source instanceof File ? ByteSource.of(source) : Folder.of(source.files), {
    file: source.name,
    onProgress,
  });
}

function send(reply: Reply): void {
  self.postMessage(reply);
}
