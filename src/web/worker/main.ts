import { ByteSource } from "../../binary/byte-source.js";
import { overviewOf } from "../../survey/overview.js";
import { unpackSurvey } from "../../survey/packed.js";
import { surveyFile, type Survey } from "../../survey/survey.js";
import { answersFor, type Answers } from "./answers.js";
import type { Answer, Question, Reply, Request, Source } from "./protocol.js";

const PROGRESS_INTERVAL_MS = 80;

let answers: Answers | undefined;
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

async function answer({ question, asked }: Request): Promise<Answer<Question>> {
  // The client's `ask` has checked that the two belong together.
  if (question !== "read") return answers![question](asked as never);
  const survey = await surveyOf(asked as Source);
  answers = answersFor(survey);
  return overviewOf(survey);
}

async function surveyOf(source: Source): Promise<Survey> {
  if (!(source instanceof File)) {
    return unpackSurvey(source.base64).catch(() => {
      throw new Error("the results in this page are damaged. Write the report again.");
    });
  }
  let nextAt = 0;
  const onProgress = (bytes: number): void => {
    if (performance.now() < nextAt) return;
    nextAt = performance.now() + PROGRESS_INTERVAL_MS;
    send({ kind: "progress", bytes });
  };
  return surveyFile(ByteSource.of(source), { file: source.name, onProgress });
}

function send(reply: Reply): void {
  self.postMessage(reply);
}
