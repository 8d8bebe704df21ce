// The run: loading the program, and making moves in short slices.

import { batch, computed, effect, signal } from "@preact/signals";
import type { Project, Requests } from "../../generated/protocol";
import { ask, engineGeneration, Refusal } from "../engine/client";
import { project, projectId, reveal } from "../project/current";
import { report } from "../shell/notices";

export type Move = Parameters<Requests["debugging.begin"]>[0];

/** While it is "idle", a machine may be loaded, but nobody has started it. */
export const status = signal<"idle" | "running" | "paused" | "waiting" | "ended">("idle");

/** Goes up whenever the machine may have changed, so that the devices can look at it. */
export const moves = signal(0);

/** The project as it was when its program was put into the machine. Each load is a new value. */
export const loaded = signal<{ project: Project } | null>(null);

/** The assignment's test that runs are of, if any. */
export const testName = signal<string | null>(null);

/** Why there is no machine. It is an error only if the user asked for a run. */
export const obstacle = signal<{ text: string; isError: boolean } | null>(null);

export const isStale = computed(
  () => !!loaded.value && JSON.stringify(loaded.value.project) !== JSON.stringify(project.value),
);

let turn = 0; // Goes up at each command. The run loop ends when its turn is over.
let queue = Promise.resolve();

/** Commands take several requests each, so they wait for one another. */
function command(action: (isCurrent: () => boolean) => Promise<void>): Promise<void> {
  const mine = ++turn;
  queue = queue.then(() => action(() => mine === turn)).catch(fail);
  return queue;
}

function fail(error: unknown): void {
  if (status.value === "running") status.value = "paused";
  report(error);
}

function show(state: typeof status.value): void {
  batch(() => {
    status.value = state;
    moves.value++;
  });
}

async function load(isAsked: boolean): Promise<boolean> {
  const [wanted, id] = [project.value, projectId.value];
  const unbuilt = await ask("debugging.start", wanted, testName.value).catch((error) => {
    if (error instanceof Refusal) return { message: error.message, place: null };
    throw error;
  });
  if (id !== projectId.value) return false;
  batch(() => {
    loaded.value = unbuilt ? null : { project: wanted };
    obstacle.value = unbuilt && { text: unbuilt.message, isError: isAsked };
    show(isAsked && !unbuilt ? "paused" : "idle");
  });
  if (isAsked && unbuilt?.place) reveal(unbuilt.place);
  return !unbuilt;
}

async function carryOn(isCurrent: () => boolean): Promise<void> {
  do {
    const { state } = await ask("debugging.advance", null);
    if (!loaded.value) return;
    show(state);
  } while (status.value === "running" && isCurrent());
}

/** Load the program afresh and stand before its first step. With no test, it is an ordinary run. */
export function start(test?: string): Promise<void> {
  return command(async () => {
    testName.value = test ?? null;
    await load(true);
  });
}

export function move(kind: Move): Promise<void> {
  return command(async (isCurrent) => {
    const isOver = status.value === "ended" && kind !== "back";
    if ((!loaded.value || isStale.value || isOver) && !(await load(true))) return;
    await ask("debugging.begin", kind);
    await carryOn(isCurrent);
  });
}

/** Go on with the move that stopped for want of input. At any other time this does nothing. */
export async function resume(): Promise<void> {
  if (status.value !== "waiting") return;
  await command(async (isCurrent) => {
    if (status.value === "waiting") await carryOn(isCurrent);
  });
}

export function pause(): Promise<void> {
  return command(async (isCurrent) => {
    if (!loaded.value) return;
    await ask("debugging.pause");
    await carryOn(isCurrent);
  });
}

effect(() => {
  projectId.value;
  engineGeneration.value;
  turn++;
  loaded.value = obstacle.value = testName.value = null;
  status.value = "idle";
  moves.value = moves.peek() + 1;
});
