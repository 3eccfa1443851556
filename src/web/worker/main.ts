import { ByteSource } from "../../binary/byte-source.js";
import type { ReadPackage } from "../../input/environment.js";
import { Folder } from "../../input/folder.js";
import { Doctor, type JudgedPackage } from "../../queries/doctor.js";
import { surveyIn } from "../../report/page.js";
import { overviewOf } from "../../queries/overview.js";
import { unpackSurveys, type StoredPackage, unpackPackage } from "../../report/page-data.js";
import { surveyInput, type Surveys, isPage } from "../../queries/report.js";
import { describeElsewhere } from "../../report/sentences/doctor.js";
import { messageOf } from "../../text/usage-error.js";
import { type Answers, answersFor } from "./answers.js";
import type { Answer, Asked, Question, Reply, Request, Source } from "./protocol.js";

const PROGRESS_INTERVAL_MS = 80;

/** A package of the source. That of a written report is unpacked when it is first asked about. */
interface Held extends Pick<StoredPackage, "name" | "version" | "overview"> {
  readonly file: () => Promise<ReadPackage>;
}

let read: { readonly surveys: Surveys<Held>; readonly answers: Map<number, Answers> } | undefined;
/** One request at a time, so that none is answered from a survey that is being replaced. */
let queue = Promise.resolve();

self.onmessage = ({ data: request }: MessageEvent<Request>): void => {
  const { id } = request;
  queue = queue.then(async () => {
    try {
      send({ kind: "answer", id, answer: await answer(request) });
    } catch (failure) {
      const message = messageOf(failure);
      send({ kind: "failure", id, message });
    }
  });
};

async function answer({ question, asked, about }: Request): Promise<Answer<Question>> {
  // The client's `ask` has checked that the question and its options belong together.
  if (question === "read") {
    const surveys = await surveysOf(asked as Source);
    read = { surveys, answers: new Map() };
    const { result, isFolder, packages, hosts, elsewhere } = surveys;
    return {
      ...result,
      isFolder,
      packages: packages.map(({ name, version, overview }) => ({ name, version, overview })),
      hasHostProblems: hosts.some(({ problems }) => problems.length > 0),
      notes: elsewhere.map(describeElsewhere),
    };
  }
  const { surveys, answers } = read!;
  if (question === "doctor") {
    const [doctor, packages] = [new Doctor(asked as Asked<"doctor">), [] as JudgedPackage[]];
    for (const { file } of surveys.packages) {
      packages.push(doctor.judge(await file(), surveys.compatibility));
    }
    return doctor.report({ ...surveys, packages }).gpus;
  }
  if (!answers.has(about)) answers.set(about, answersFor(await surveys.packages[about]!.file()));
  return answers.get(about)![question](asked as never);
}

async function surveysOf(source: Source): Promise<Surveys<Held>> {
  if ("base64" in source) {
    const surveys = await unpackSurveys(source.base64);
    const packages = surveys.packages.map((each): Held => {
      let file: Promise<ReadPackage> | undefined;
      return { ...each, file: () => (file ??= unpackPackage(each)) };
    });
    return { ...surveys, packages };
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
  return surveyInput(
    source instanceof File ? ByteSource.of(source) : Folder.of(source.files),
    {
      file: source.name,
      onProgress,
    },
    (file): Held => ({
      ...file,
      overview: overviewOf(file),
      file: async () => file,
    }),
  );
}

function send(reply: Reply): void {
  self.postMessage(reply);
}
