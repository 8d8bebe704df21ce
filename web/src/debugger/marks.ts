import type { Extension } from "@codemirror/state";

/** The gutter of breakpoints and the mark on the current line, for the editor of one file. */
export function debuggerMarks(_path: string): Extension {
  return [];
}
