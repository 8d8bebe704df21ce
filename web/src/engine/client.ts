// The page's side of the worker. Requests are answered in the order in which they were made.

import { signal } from "@preact/signals";
import type { Requests } from "../../generated/protocol";
import type { Message, Question } from "./messages";

/** smalpy could not do what was asked. The message is fit to show to the user. */
export class Refusal extends Error {}

/** The worker was restarted before it answered. */
export class Abandoned extends Error {}

interface Waiter {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

export const engineState = signal<"loading" | "ready" | "failed">("loading");

/** The share of Python's files that has arrived. */
export const downloaded = signal(0);

/** Goes up at each restart, which loses all that Python held, such as a run. */
export const engineGeneration = signal(0);

const waiters = new Map<number, Waiter>();
let lastId = 0;
let worker = startWorker();

function startWorker(): Worker {
  const started = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  started.onmessage = ({ data }: MessageEvent<Message>) => receive(data);
  started.onerror = () => receive({ kind: "failed", reason: "The worker did not load." });
  return started;
}

function receive(message: Message): void {
  if (message.kind === "progress") {
    downloaded.value = message.share;
    return;
  }
  if (message.kind === "failed") console.error(message.reason);
  if (message.kind === "ready" || message.kind === "failed") {
    engineState.value = message.kind;
    return;
  }
  const waiter = waiters.get(message.id);
  waiters.delete(message.id);
  if (message.kind === "crash") {
    waiter?.reject(new Error(message.reason));
    return;
  }
  const { result, refusal } = JSON.parse(message.json);
  if (refusal === undefined) waiter?.resolve(result);
  else waiter?.reject(new Refusal(refusal));
}

export function ask<Name extends keyof Requests>(
  request: Name,
  ...parameters: Parameters<Requests[Name]>
): Promise<ReturnType<Requests[Name]>> {
  const question: Question = { id: ++lastId, request, parameters: JSON.stringify(parameters) };
  return new Promise((resolve, reject) => {
    waiters.set(question.id, { resolve, reject });
    worker.postMessage(question);
  });
}

/** Stop whatever Python is doing. A static host cannot share memory, so nothing gentler works. */
export function restartEngine(): void {
  worker.terminate();
  for (const waiter of waiters.values()) waiter.reject(new Abandoned());
  waiters.clear();
  engineState.value = "loading";
  worker = startWorker();
  engineGeneration.value++;
}
