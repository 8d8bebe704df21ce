// Which panel stands beside the editor.

import { signal } from "@preact/signals";

export type PanelName = "machine" | "tests" | "table" | "listing" | "card";

export const panel = signal<PanelName>("machine");
