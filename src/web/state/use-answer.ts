import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Answer, Asked, Question } from "../worker/protocol.js";
import type { OpenPackage } from "./use-file.js";

export interface Answered<T> {
  /** While `isPending`, this is the answer to an earlier question, so that nothing flickers. */
  readonly value?: T;
  readonly error?: string;
  readonly isPending: boolean;
}

/** Asks the worker whenever the question changes. What is out of date before its turn is not asked. */
export function useAnswer<Q extends Question>(
  { client, opened, index }: Pick<OpenPackage, "client" | "opened" | "index">,
  question: Q,
  asked: Asked<Q>,
): Answered<Answer<Q>> {
  const key = JSON.stringify(asked);
  const [last, setLast] = useState<{ key?: string; value?: Answer<Q>; error?: string }>({});
  const queue = useRef(Promise.resolve());
  useLayoutEffect(() => {
    let isWanted = true;
    queue.current = queue.current.then(async () => {
      if (!isWanted) return;
      try {
        setLast({ key, value: await client.ask(question, asked, index) });
      } catch (failure) {
        setLast({ key, error: (failure as Error).message });
      }
    });
    return () => {
      isWanted = false;
    };
  }, [opened, index, key]);
  return { ...last, isPending: last.key !== key };
}
