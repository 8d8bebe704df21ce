import { signal } from "@preact/signals";

export const status = signal<"idle" | "running" | "paused" | "waiting" | "ended">("idle");

/** Goes up whenever the machine may have changed, so that the devices can look at it. */
export const moves = signal(0);
