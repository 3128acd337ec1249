// Puts questions to the worker. Its script is text in this page, so starting it asks for nothing.

import { byId } from "./dom.js";
import type { Answer, Tasks } from "./judge.js";

const script = new Blob([byId("judge", HTMLScriptElement).text], { type: "text/javascript" });
const worker = new Worker(URL.createObjectURL(script));
const waiting: ((answer: Answer) => void)[] = [];

worker.addEventListener("message", ({ data }: MessageEvent<Answer>) => waiting.shift()?.(data));
worker.addEventListener("error", () => {
  for (const settle of waiting.splice(0)) settle({ failure: "The checker could not start in this browser." });
});

export async function ask<Task extends keyof Tasks>(
  task: Task,
  ...parameters: Parameters<Tasks[Task]>
): Promise<ReturnType<Tasks[Task]>> {
  const answer = await new Promise<Answer>((resolve) => {
    waiting.push(resolve);
    // oxlint-disable-next-line require-post-message-target-origin -- A worker has no origin to name.
    worker.postMessage([task, parameters]);
  });
  if ("failure" in answer) throw new Error(answer.failure);
  return answer.value as ReturnType<Tasks[Task]>;
}
